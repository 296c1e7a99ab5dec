"""Writes lowered kernels in the forms that drivers take, and runs them on real devices."""
