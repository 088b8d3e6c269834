"""A state space of the caller's."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from . import _native
from ._answers import Answer, answer_of
from ._checks import limits
from ._numpy import plain
from ._space import LONGEST, Space

State = TypeVar("State", bound=Hashable)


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
    enough: int | None = None,
    count: bool = False,
    extra: int | None = None,
    up_to_order: bool = False,
    hints: bool = False,
) -> Answer:
    """Finds the fewest moves from `start` to a state that `is_goal` accepts.

    `moves(state)` yields `(name, state)`, or `(name, state, cost)` with a whole cost from 1, and is called once for
    a state. `heuristic(state)` must never be above what is left, and is `math.inf` at a dead end. An exception in
    any of the three ends the search, and arrives as it was raised. A result of the wrong shape is a TypeError, and a
    heuristic that is seen to overestimate a ValueError.
    """
    limits(memory, max_length)
    if any(number is not None and number < 0 for number in (within, enough, extra)):
        raise ValueError("within, enough and extra cannot be negative")
    if (extra is not None or up_to_order) and not count:
        raise ValueError("extra and up_to_order say which solutions are counted; add count=True")
    space = Space(start, moves, is_goal, heuristic)
    names = space.names
    choices = {
        "timeout": timeout,
        "memory": memory,
        "max_length": max_length,
        "canonical": canonical,
        "quick": quick,
        "within": within,
        "enough": enough,
        "count": count,
        "extra": extra,
        "up_to_order": up_to_order,
        "hints": hints,
    }
    record = _native.search(
        space.moves,
        space.is_goal,
        None if heuristic is None else space.estimate,
        {name: plain(value) for name, value in choices.items()},
    )
    if record["limit"] == "length" and (max_length is None or max_length > LONGEST):
        raise ValueError(
            "no solution costs 2**64 - 4 or less, and a greater length does not fit; use smaller costs"
        )
    if record["moves"] is not None:
        record["states"] = space.states_along(record["moves"])
    for key in "moves", "best_moves":
        if record[key] is not None:
            space.check_heuristic(record[key])
            record[key] = [names[number] for number in record[key]]
    if record["hints"] is not None:
        record["hints"] = [(names[number], left) for number, left in record["hints"]]
    return answer_of({**record, "start": start})
