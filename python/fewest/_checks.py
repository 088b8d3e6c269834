"""What a caller's callbacks gave, as the searches want it, or the exception that names what is wrong with it."""

from __future__ import annotations

import operator
import reprlib
from collections.abc import Awaitable, Iterable, Mapping
from types import GeneratorType
from typing import Any

#: The estimate of a dead end. Every whole cost is below it.
NO_WAY = 2**64 - 1


def wrong_shape(callback: str, state: Any, result: Any, wanted: str) -> TypeError:
    """The error for a result that is not what a callback owes."""
    return TypeError(f"{callback}({reprlib.repr(state)}) gave {reprlib.repr(result)}, not {wanted}")


def listed(state: Any, given: Any) -> list[Any]:
    """The successors of a state."""
    if type(given) not in (tuple, GeneratorType) and (
        isinstance(given, str | bytes) or not isinstance(given, Iterable)
    ):
        raise wrong_shape("successors", state, given, "an iterable")
    if type(given) not in (tuple, GeneratorType) and isinstance(given, Mapping):
        raise wrong_shape(
            "successors", state, given, "an iterable; give the keys() or the items() of a mapping"
        )
    return list(given)


def priced(state: Any, move: Any) -> tuple[Any, float]:
    """A successor and its cost, which is a plain int or float."""
    if not isinstance(move, tuple | list) or len(move) != 2:
        raise wrong_shape("successors", state, move, "(state, cost)")
    after, given = move
    if not _is_number(given):
        raise wrong_shape("successors", state, move, "(state, cost) with a number as the cost")
    cost = operator.index(given) if hasattr(given, "__index__") else float(given)
    if not cost >= 0 or isinstance(cost, int) and cost >= NO_WAY:
        raise ValueError(
            f"a move from {reprlib.repr(state)} costs {cost}; a cost is not negative or NaN, and fits in 64 bits"
        )
    return after, cost


def verdict(state: Any, given: Any) -> bool:
    """Whether a state is a goal."""
    # These are true whatever they hold.
    if callable(given) or isinstance(given, Iterable | Awaitable) and getattr(given, "ndim", 1) != 0:
        raise wrong_shape("is_goal", state, given, "True or False")
    return bool(given)


def estimated(state: Any, given: Any) -> Any:
    """A heuristic's value, which is a number and no NaN."""
    if not _is_number(given):
        raise wrong_shape("heuristic", state, given, "a number")
    if given != given:
        raise ValueError(f"heuristic({reprlib.repr(state)}) gave {given}; at a dead end, give math.inf")
    return given


def _is_number(value: Any) -> bool:
    return (
        getattr(value, "ndim", 0) == 0 and hasattr(value, "__float__") and not isinstance(value, str | bytes)
    )


def limits(memory: int | None, max_length: int | None) -> None:
    """Refuses limits that the engine cannot hold."""
    if any(number is not None and number < 0 for number in (memory, max_length)):
        raise ValueError("memory and max_length cannot be negative")
    if any(number is not None and number > NO_WAY for number in (memory, max_length)):
        raise ValueError("memory and max_length must fit in 64 bits")
