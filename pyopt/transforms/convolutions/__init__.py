"""Rewrites convolutions as others of fewer dimensions or another layout, or as matrix products."""
