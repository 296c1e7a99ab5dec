"""Buffers, the views and pointers into them, and the races on them."""
