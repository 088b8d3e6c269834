"""Searches of a caller's functions, in one line each."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from . import _checks, _native
from ._answers import Answer
from ._calls import Progress
from ._numpy import plain

State = TypeVar("State", bound=Hashable)
_NO_GOAL: Any = object()


def _starts(start: Any, starts: Iterable[Any] | None) -> list[Any]:
    if starts is not None and start is not None:
        raise ValueError("give None as the start beside starts")
    if isinstance(starts, str | bytes):
        raise TypeError("starts is one string; give a list of states")
    return [start] if starts is None else list(starts)


def _limits(timeout: Any, memory: Any, max_length: Any, progress: Progress) -> tuple[Any, Any, Any, Progress]:
    if timeout is None and memory is None and max_length is None:
        return None, None, None, progress
    _checks.limits(memory, max_length)
    return plain(timeout), plain(memory), plain(max_length), progress


def _answer(ending: tuple[tuple[list[Any], Any] | None, Any]) -> Answer:
    found, limit = ending
    if found is None:
        return Answer("unsolvable" if limit is None else "limit", limit=limit)
    states, length = found
    return Answer("solved", length=length, states=states, start=states[0])


def bfs(
    start: State | None,
    successors: Callable[[State], Iterable[State]],
    is_goal: Callable[[State], object] | None = None,
    *,
    goal: State = _NO_GOAL,
    before: Callable[[State], Iterable[State]] | None = None,
    starts: Iterable[State] | None = None,
    timeout: float | None = None,
    memory: int | None = None,
    max_length: int | None = None,
    progress: Progress = None,
) -> Answer:
    """Finds the fewest moves from `start`, or from any of `starts`, to a state that `is_goal` accepts, or to `goal`.

    With `goal` and `before`, which gives exactly the states that have a move to a state, it searches from both ends.
    The answer has `length` and `states`. An exception in a callback ends the search, and arrives as it was raised.
    """
    if (is_goal is None) == (goal is _NO_GOAL):
        raise ValueError("give either is_goal or goal")
    if before is not None and is_goal is not None:
        raise ValueError("a search from both ends needs goal, and not is_goal")
    end = goal if before is not None else is_goal if is_goal is not None else frozenset([goal]).__contains__
    limits = _limits(timeout, memory, max_length, progress)
    return _answer(_native.bfs(_starts(start, starts), successors, end, before, limits))


def dijkstra(
    start: State | None,
    successors: Callable[[State], Iterable[tuple[State, float]]],
    is_goal: Callable[[State], object],
    *,
    starts: Iterable[State] | None = None,
    timeout: float | None = None,
    memory: int | None = None,
    max_length: int | None = None,
    progress: Progress = None,
) -> Answer:
    """Finds the cheapest moves, where `successors` yields `(state, cost)`. A cost is an int or a float, from 0.

    The length is a float if any cost that was met is one. A cost that is negative or NaN is a ValueError.
    """
    limits = _limits(timeout, memory, max_length, progress)
    return _answer(_native.cheapest(_starts(start, starts), (successors, None, is_goal), limits))


def astar(
    start: State | None,
    successors: Callable[[State], Iterable[tuple[State, float]]],
    heuristic: Callable[[State], float],
    is_goal: Callable[[State], object],
    *,
    starts: Iterable[State] | None = None,
    timeout: float | None = None,
    memory: int | None = None,
    max_length: int | None = None,
    progress: Progress = None,
) -> Answer:
    """As `dijkstra`, guided by a `heuristic` that is never above what is left, and is `math.inf` at a dead end.

    One that is seen to overestimate, along the path that is found, is a ValueError.
    """
    limits = _limits(timeout, memory, max_length, progress)
    return _answer(_native.cheapest(_starts(start, starts), (successors, heuristic, is_goal), limits))


def distances(
    start: State | None,
    successors: Callable[[State], Iterable[State]],
    *,
    starts: Iterable[State] | None = None,
    timeout: float | None = None,
    memory: int | None = None,
    progress: Progress = None,
) -> dict[State, int]:
    """The fewest moves to each state that is reached, nearest first. LimitError says that they do not fit."""
    return _native.distances(_starts(start, starts), successors, _limits(timeout, memory, None, progress))
