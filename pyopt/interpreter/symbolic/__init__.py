"""Runs a function on all inputs at once, as terms of the SMT solver Z3. What each op does is in `encodings/`."""
