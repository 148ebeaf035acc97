"""Integer programming with logical constraints. Each call runs the `puzzlemip` program that comes with it."""

import sys

from ._commands import (
    coins,
    compare,
    cut,
    cutting_planes,
    diff,
    dual,
    explain,
    hanoi,
    puzzle,
    simplex,
    slide,
    solve,
    tree,
)
from ._course import Cut, CuttingPlanes, Dual, Simplex
from ._errors import CheckFailed, Error, Interrupted, ModelWarning
from ._magic import load_ipython_extension
from ._options import Logic, Method, Solver
from ._reports import Answer, Comparison, Explanation, Mark, Marks, PuzzleAnswer, Report, Status, Tree
from ._table import Table

__all__ = [
    "Answer",
    "CheckFailed",
    "Comparison",
    "Cut",
    "CuttingPlanes",
    "Dual",
    "Error",
    "Explanation",
    "Interrupted",
    "Logic",
    "Mark",
    "Marks",
    "Method",
    "ModelWarning",
    "PuzzleAnswer",
    "Report",
    "Simplex",
    "Solver",
    "Status",
    "Table",
    "Tree",
    "coins",
    "compare",
    "cut",
    "cutting_planes",
    "diff",
    "dual",
    "explain",
    "hanoi",
    "load_ipython_extension",
    "puzzle",
    "simplex",
    "slide",
    "solve",
    "tree",
]

if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    load_ipython_extension(_shell)
