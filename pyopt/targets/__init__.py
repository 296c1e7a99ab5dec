"""Runs compiled kernels on real devices. Nothing imports it until something has to run there."""
