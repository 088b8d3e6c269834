"""NumPy's scalars and masks, handled without importing it."""

from __future__ import annotations

import sys
from typing import Any


def plain(option: Any) -> Any:
    """An option in Python's own types. A whole float becomes an int."""
    if has_masked_cells(option):
        raise ValueError("an option is masked; give it a value")
    if hasattr(option, "dtype") and hasattr(option, "tolist"):
        if option.dtype.kind == "m":
            option = option.astype("timedelta64[us]")
        # As text, a float32 keeps the digits that it was given.
        option = float(str(option)) if option.dtype.kind == "f" and option.ndim == 0 else option.tolist()
    if isinstance(option, tuple | list):
        return [plain(part) for part in option]
    return int(option) if isinstance(option, float) and option.is_integer() else option


def _is_nested(cells: Any) -> bool:
    """Whether it is a list that may hold an array, of which NumPy would drop the mask."""
    return isinstance(cells, tuple | list) and not {int, float, bool, str}.issuperset(map(type, cells))


def has_masked_cells(cells: Any) -> bool:
    """Whether an array, or one in a list of them, hides a cell."""
    masks = sys.modules.get("numpy.ma")
    if masks is None:
        return False
    return any(map(has_masked_cells, cells)) if _is_nested(cells) else bool(masks.is_masked(cells))


def check_position(cells: Any) -> None:
    """Refuses masked cells, which have no meaning in a position."""
    if has_masked_cells(cells):
        raise ValueError("a position has masked cells; give each a value, as with .filled()")


def zero_where_masked(cells: Any) -> Any:
    """The same cells, with 0 for each that is masked."""
    masks = sys.modules.get("numpy.ma")
    if masks is None:
        return cells
    if _is_nested(cells):
        return [zero_where_masked(part) for part in cells]
    return cells.filled(0) if masks.isMaskedArray(cells) else cells
