"""Shares work out on a grid of workgroups and invocations, and decides whether that keeps the result."""
