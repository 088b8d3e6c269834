"""Finds the fewest moves that solve a puzzle, and proves that none are fewer.

>>> import fewest
>>> fewest.solve("tiles", "123456078").moves
['R', 'R']

A puzzle is a name such as "tiles", "cups", "blocks" or "cube", or a definition: its path, or a dict. Options are
the flags of the command, as keywords: `timeout=2.5`, `max_length=40`, `canonical=True`.
"""

from ._answers import Answer, Census, Prediction, Regions
from ._arrays import lengths, regions
from ._calls import batch, estimate, explore, generate, solutions, solve
from ._closures import astar, bfs, dijkstra, distances
from ._definitions import permutations
from ._native import LimitError
from ._search import search

__all__ = [
    "Answer",
    "Census",
    "LimitError",
    "Prediction",
    "Regions",
    "astar",
    "batch",
    "bfs",
    "dijkstra",
    "distances",
    "estimate",
    "explore",
    "generate",
    "lengths",
    "permutations",
    "regions",
    "search",
    "solutions",
    "solve",
]
