"""Shares large input out among processes."""
