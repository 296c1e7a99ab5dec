"""Rewrites of ops into simpler ones of arith and math, which several conversions share."""
