"""Runs a function as a grid of workgroups and invocations."""
