"""Changes the shape of loops: peeling, unrolling, coalescing, fusing, and turning one kind into another."""
