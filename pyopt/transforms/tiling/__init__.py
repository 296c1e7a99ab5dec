"""Tiles any op that implements `ir.tiling.Tileable`."""

from pyopt.transforms.tiling.nests import Distribution, Nest, tile

__all__ = ["Distribution", "Nest", "tile"]
