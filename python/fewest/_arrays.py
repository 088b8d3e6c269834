"""Calls that take and give NumPy arrays. NumPy is imported only here, which keeps the command quick to start."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _native
from ._answers import Regions
from ._calls import WORD_PUZZLES, Position, Progress, Puzzle, batch, call
from ._numpy import check_position, zero_where_masked

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

_UNSOLVABLE = -1
_AT_A_LIMIT = -2


def lengths(
    puzzle: Puzzle,
    array: ArrayLike,
    goal: Position | None = None,
    *,
    progress: Progress = None,
    **options: Any,
) -> NDArray[np.int64]:
    """The fewest moves of each position: -1 where it is unsolvable, and -2 where a limit came first.

    The first axis runs over the positions. With three axes, each is rows and columns.
    """
    import numpy as np

    check_position(array)
    positions = np.asarray(array)
    if positions.ndim > 0 and len(positions) == 0:
        return np.zeros(0, np.int64)
    if positions.dtype.kind in "UO" or puzzle in WORD_PUZZLES:
        found = (
            each.length
            if each.length is not None
            else _UNSOLVABLE
            if each.status == "unsolvable"
            else _AT_A_LIMIT
            for each in batch(puzzle, positions, goal, progress=progress, **options)
        )
        return np.fromiter(found, np.int64)
    if positions.ndim not in (2, 3) or positions.size == 0 or positions.dtype.kind not in "iub":
        raise ValueError(
            f"positions are rows of integers, not an array of {positions.dtype} and shape {positions.shape}"
        )
    if (
        positions.dtype not in (np.uint8, np.uint16)
        and not 0 <= int(positions.min()) <= int(positions.max()) < 1 << 16
    ):
        raise ValueError("cells are numbers from 0 to 65535")
    if positions.shape[1:-1] == (1,) and puzzle == "tiles":
        options = {"size": positions.shape[1:], **options}
    cells = np.require(positions, np.uint16, ["C_CONTIGUOUS", "ALIGNED"]).reshape(
        len(positions), -1, positions.shape[-1]
    )
    return call("lengths", puzzle, {**options, "goal": goal}).lengths(cells, progress)


def regions(array: ArrayLike, neighbours: int = 8) -> Regions:
    """The connected regions of the cells that are neither zero nor masked.

    Cells touch at corners too, unless `neighbours` is 4.
    """
    import numpy as np

    grid = np.asarray(zero_where_masked(array))
    if grid.ndim != 2 or grid.dtype.kind not in "biufc":
        raise ValueError(f"a grid is rows of numbers, not an array of {grid.dtype} and shape {grid.shape}")
    if neighbours not in (4, 8):
        raise ValueError("a cell has 4 or 8 neighbours")
    cells = np.ascontiguousarray(grid if grid.itemsize == 1 else grid != 0).view(np.uint8)
    labels = np.empty(grid.shape, np.int32)
    return Regions(_native.label(cells, labels, bool(neighbours == 8)), labels)
