"""Fuses ops on tensors, and removes what stands between them: reshapes, dimensions of size 1 and slices."""
