"""Pieces of ops that several dialects share."""
