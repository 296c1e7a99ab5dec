"""Ops, values, blocks, regions, types and attributes, and the verifier that checks them."""
