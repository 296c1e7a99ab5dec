"""Algorithms that several passes share."""
