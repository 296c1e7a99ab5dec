"""Changing IR: patterns, folding, the greedy driver and the pass manager."""
