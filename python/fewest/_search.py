"""A state space of the caller's."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from . import _native
from ._answers import Answer

State = TypeVar("State", bound=Hashable)

_NO_WAY = 2**32 - 1


def search(
    start: State,
    moves: Callable[[State], Iterable[tuple[Any, State] | tuple[Any, State, int]]],
    is_goal: Callable[[State], object],
    heuristic: Callable[[State], float] | None = None,
    *,
    timeout: float | None = None,
    memory: int | None = None,
    max_length: int | None = None,
    canonical: bool = False,
    quick: bool = False,
    within: float | None = None,
    count: bool = False,
    hints: bool = False,
) -> Answer:
    """Finds the fewest moves from `start` to a state that `is_goal` accepts.

    `moves(state)` yields `(name, state)`, or `(name, state, cost)` with a whole cost from 1, and is called once for
    a state. `heuristic(state)` must never be above what is left, and is `math.inf` at a dead end. An exception in
    any of the three ends the search, and arrives as it was raised.
    """
    if any(number is not None and number < 0 for number in (memory, max_length, within)):
        raise ValueError("memory, max_length and within cannot be negative")
    states, numbers = [start], {start: 0}
    names: list[Any] = []
    children: dict[int, list[tuple[int, int, int]]] = {}
    estimates: dict[int, int] = {}

    def numbered_moves(number: int) -> list[tuple[int, int, int]]:
        if number not in children:
            found = []
            for name, state, *costs in moves(states[number]):
                cost = operator.index(costs[0]) if costs else 1
                if not 1 <= cost <= _NO_WAY:
                    raise ValueError(f"move {name!r} costs {cost}; a cost is a whole number from 1")
                child = numbers.setdefault(state, len(states))
                if child == len(states):
                    states.append(state)
                found.append((len(names), child, cost))
                names.append(name)
            children[number] = found
        return children[number]

    def estimate(number: int) -> int:
        if heuristic is not None and number not in estimates:
            value = heuristic(states[number])
            estimates[number] = _NO_WAY if value == math.inf else int(min(max(value, 0), _NO_WAY - 1))
        return estimates[number]

    choices = {
        "timeout": timeout,
        "memory": memory,
        "max_length": max_length,
        "canonical": canonical,
        "quick": quick,
        "within": within,
        "count": count,
        "hints": hints,
    }
    record = _native.search(
        numbered_moves,
        lambda number: bool(is_goal(states[number])),
        None if heuristic is None else estimate,
        choices,
    )
    for key in "moves", "best_moves":
        if record[key] is not None:
            record[key] = [names[number] for number in record[key]]
    if record["hints"] is not None:
        record["hints"] = {names[number]: left for number, left in record["hints"]}
    if record["solutions"] is not None:
        record["solutions"] = int.from_bytes(record["solutions"], "little")
    return Answer(**record, start=start)
