"""One package for each dialect, imported when a file first names it.

A package's `__init__` gathers its ops, types and attributes, so that other code writes `arith.AddI`.
Its module or package `canonicalize`, with the folds and patterns, is imported only when a pass needs it.
"""
