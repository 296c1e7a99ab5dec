"""Rewrites of buffers and their views."""
