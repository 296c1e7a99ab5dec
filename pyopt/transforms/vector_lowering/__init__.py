"""Rewrites of vector ops into simpler vector ops, for any target.

Each module has one topic, and names its sets of patterns in capitals, for `apply_greedily`. A set may leave ops
that another set takes further: `contractions.AS_OUTER_PRODUCTS` gives what `outer_products.PATTERNS` lowers.
"""
