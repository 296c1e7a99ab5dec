"""The names of `pyopt` that larger passes need. They load when the first is asked for."""

from pyopt.analysis.aliasing import Alias, Aliasing
from pyopt.analysis.bounds import Bounds, between, dimension_bounds, value_bounds
from pyopt.analysis.call_graph import CallGraph
from pyopt.analysis.dominance import DominanceInfo
from pyopt.analysis.formulas import Formula, Range
from pyopt.ir.affine_expr import AffineExpr
from pyopt.ir.affine_map import AffineMap, affine_dims, affine_symbols
from pyopt.ir.attributes import SymbolRef
from pyopt.ir.dimensions import Dimension
from pyopt.ir.effects import all_effects, has_no_effects
from pyopt.ir.interfaces.calls import CallLike
from pyopt.ir.interfaces.destinations import DestinationStyle
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.interfaces.loops import CarryingLoop, LoopLike
from pyopt.ir.interfaces.regions import RegionBranch, RegionEdge
from pyopt.ir.interfaces.shapes import ResultShapes
from pyopt.ir.interfaces.speculation import can_run_early
from pyopt.ir.interfaces.views import ViewedAxis, ViewLike
from pyopt.ir.symbols import FreshNames, Symbols
from pyopt.ir.tiling import LoopRange, Tile, Tileable, Tiled
from pyopt.rewrite.analyses import Analysis
from pyopt.rewrite.composites import define_pipeline, stage
from pyopt.rewrite.conversion import (
    ConversionRewriter,
    ConversionTarget,
    Refused,
    TypeConverter,
    apply_full_conversion,
    apply_partial_conversion,
)
from pyopt.rewrite.conversion.structural import convert_types
from pyopt.transforms.loops.nests import loop_nest
from pyopt.transforms.tiling import Nest, tile

__all__ = [
    "AffineExpr", "AffineMap", "Alias", "Aliasing", "Analysis", "Bounds", "CallGraph", "CallLike", "CarryingLoop",
    "ConversionRewriter", "ConversionTarget", "DestinationStyle", "Dimension", "DominanceInfo", "Formula", "FreshNames",
    "FunctionLike", "LoopLike", "LoopRange", "Nest", "Range", "Refused", "RegionBranch", "RegionEdge", "ResultShapes",
    "SymbolRef", "Symbols", "Tile", "Tileable", "Tiled", "TypeConverter", "ViewLike", "ViewedAxis", "affine_dims",
    "affine_symbols", "all_effects", "apply_full_conversion", "apply_partial_conversion", "between", "can_run_early",
    "convert_types", "define_pipeline", "dimension_bounds", "has_no_effects", "loop_nest", "stage", "tile",
    "value_bounds",
]  # fmt: skip
