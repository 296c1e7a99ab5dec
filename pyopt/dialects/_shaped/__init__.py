"""Rewrites that tensors and memrefs share. This is no dialect."""
