"""Rewrites that tidy vector ops without lowering them. Each module names its sets of patterns in capitals."""
