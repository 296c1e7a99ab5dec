"""`pyopt-reduce`: shrinks an input for as long as it fails in the same way."""
