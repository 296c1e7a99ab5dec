"""Fails if modules import each other in a ring, even from inside functions. `lint-imports` holds the layers."""

from graphlib import CycleError, TopologicalSorter

import grimp

graph = grimp.build_graph("pyopt", exclude_type_checking_imports=True, cache_dir=None)
try:
    TopologicalSorter({module: graph.find_modules_directly_imported_by(module) for module in graph.modules}).prepare()
except CycleError as error:
    raise SystemExit("error: " + " imports ".join(reversed(error.args[1]))) from None
