"""Lowerings from one set of dialects to another, by target."""
