"""A caller's states and moves by number, with a check on all that the callbacks give."""

from __future__ import annotations

import math
import operator
import reprlib
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

from ._checks import NO_WAY, estimated, verdict, wrong_shape

#: The engine stops at any greater length.
LONGEST = 2**64 - 4
#: What a heuristic in floats may gain by rounding.
_ROUNDING = 1e-6


class Space:
    """State 0 is the start. Each callback is asked once about a state."""

    def __init__(
        self,
        start: Hashable,
        moves: Callable[[Any], Any],
        is_goal: Callable[[Any], Any],
        heuristic: Callable[[Any], Any] | None,
    ) -> None:
        self._moves, self._is_goal, self._heuristic = moves, is_goal, heuristic
        self._states, self._numbers = [start], {start: 0}
        self._children: dict[int, list[tuple[int, int, int]]] = {}
        self._verdicts: dict[int, bool] = {}
        self._estimates: dict[int, int] = {}
        self._fractions: dict[int, float] = {}
        #: The name of each move.
        self.names: list[Any] = []

    def moves(self, number: int) -> list[tuple[int, int, int]]:
        """The number, the state and the cost of each move."""
        if number in self._children:
            return self._children[number]
        states, numbers, names, found = self._states, self._numbers, self.names, []
        parent = states[number]
        given = self._moves(parent)
        if type(given) is not list and (
            isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable)
        ):
            raise wrong_shape("moves", parent, given, "an iterable of (name, state)")
        for move in given:
            if type(move) is tuple and len(move) == 2:
                (name, state), cost = move, 1
            else:
                name, state, cost = _parts(parent, move)
            child = numbers.setdefault(state, len(states))
            if child == len(states):
                states.append(state)
            found.append((len(names), child, cost))
            names.append(name)
        self._children[number] = found
        return found

    def is_goal(self, number: int) -> bool:
        """Whether the search may end there."""
        known = self._verdicts.get(number)
        if known is None:
            given = self._is_goal(self._states[number])
            known = self._verdicts[number] = (
                given if type(given) is bool else verdict(self._states[number], given)
            )
        return known

    def estimate(self, number: int) -> int:
        """The heuristic as a whole number."""
        whole = self._estimates.get(number)
        if whole is None:
            value = 0 if self._heuristic is None else self._heuristic(self._states[number])
            if type(value) is not int or not 0 <= value < NO_WAY:
                value = self._whole(number, value)
            whole = self._estimates[number] = value
            # The search might never come back to a goal that looks far away.
            if whole and self.is_goal(number):
                self._check(number, 0)
        return whole

    def _whole(self, number: int, value: Any) -> int:
        value = estimated(self._states[number], value)
        if value == math.inf:
            return NO_WAY
        whole = min(int(value), NO_WAY - 1) if value > 0 else 0
        if 0 < value < NO_WAY and value != whole:
            self._fractions[number] = float(value - whole)
        return whole

    def _check(self, number: int, left: int) -> None:
        whole = self.estimate(number)
        fraction = self._fractions.get(number, 0)
        if whole > left or whole == left and fraction > _ROUNDING:
            raise ValueError(
                f"the heuristic overestimates: it gives {math.inf if whole == NO_WAY else whole + fraction} for "
                f"{reprlib.repr(self._states[number])}, from where a goal is reached at a cost of {left}"
            )

    def _stops(self, path: list[int]) -> list[tuple[int, int]]:
        stops = [(0, 0)]
        for wanted in path:
            number, spent = stops[-1]
            children = self._children[number]
            _, child, cost = children[wanted - children[0][0]]
            stops.append((child, spent + cost))
        return stops

    def states_along(self, path: list[int]) -> list[Any]:
        """The states of a solution, with both ends."""
        return [self._states[number] for number, _ in self._stops(path)]

    def check_heuristic(self, path: list[int]) -> None:
        """Refuses a heuristic that is above what is left anywhere along the moves of a solution."""
        stops = [] if self._heuristic is None else self._stops(path)
        for number, spent in stops:
            self._check(number, stops[-1][1] - spent)


def _parts(parent: Any, move: Any) -> tuple[Any, Any, int]:
    parts = move.tolist() if hasattr(move, "tolist") else move
    if not isinstance(parts, tuple | list) or len(parts) not in (2, 3):
        raise wrong_shape("moves", parent, move, "(name, state) or (name, state, cost)")
    given = parts[2] if len(parts) == 3 else 1
    if isinstance(given, bool) or not hasattr(given, "__index__"):
        raise wrong_shape("moves", parent, move, "a move whose cost is a whole number")
    cost = operator.index(given)
    if not 1 <= cost < NO_WAY:
        raise ValueError(f"move {parts[0]!r} costs {cost}; a cost is a whole number from 1 to 2**64 - 2")
    return parts[0], parts[1], cost
