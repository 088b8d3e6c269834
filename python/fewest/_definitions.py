"""Definitions that are made in Python."""

from __future__ import annotations

import json
import operator
from collections.abc import Iterable, Mapping
from typing import Any


def key_of(key: object) -> str:
    """A key as TOML writes it."""
    return toml_of(str(key))


def toml_of(value: Any) -> str:
    """A value as TOML writes it, on one line."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, str | int | float):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key_of(key)} = {toml_of(each)}" for key, each in value.items()) + "}"
    if isinstance(value, Iterable) and not isinstance(value, bytes | set | frozenset):
        return "[" + ", ".join(map(toml_of, value)) + "]"
    raise ValueError(f"a definition holds whole numbers, strings, lists and dicts, not {value!r}")


def text_of(definition: Mapping[str, Any]) -> str:
    """A definition as a file. Each of its keys has a line, and so has each move."""

    def spread(value: Any) -> str:
        if isinstance(value, list | tuple):
            return "[\n" + "".join(f"  {toml_of(each)},\n" for each in value) + "]"
        return toml_of(value)

    return "".join(f"{key_of(key)} = {spread(value)}\n" for key, value in definition.items())


def permutations(
    generators: Mapping[str, Iterable[int]] | Iterable[Iterable[int]], goal: Iterable[Any] | str | None = None
) -> dict[str, Any]:
    """The definition whose moves are permutations from 0: under `p`, cell `i` gets what was on cell `p[i]`.

    Those of a list are named "g0", "g1" and so on. The goal is `0 1 2 ...`, unless one is given.
    """
    named = (
        generators.items()
        if isinstance(generators, Mapping)
        else ((f"g{n}", p) for n, p in enumerate(generators))
    )
    sources = {str(name): [operator.index(cell) for cell in each] for name, each in named}
    if not sources:
        raise ValueError("give at least one generator")
    cells = list(range(len(next(iter(sources.values())))))
    for name, each in sources.items():
        if sorted(each) != cells:
            raise ValueError(
                f"generator {name!r} is no permutation of the numbers from 0 to {len(cells) - 1}"
            )
    labels = cells if goal is None else goal.split() if isinstance(goal, str) and " " in goal else list(goal)
    if len(labels) != len(cells):
        raise ValueError(f"the goal has {len(labels)} cells, and the generators {len(cells)}")
    moves = [{"name": name, "cycles": _cycles(each)} for name, each in sources.items()]
    return {"goal": " ".join(map(str, labels)), "moves": moves}


def _cycles(sources: list[int]) -> list[list[int]]:
    """In cells from 1."""
    destinations = {source: cell for cell, source in enumerate(sources) if source != cell}
    cycles = []
    while destinations:
        cell, cycle = min(destinations), []
        while cell in destinations:
            cycle.append(cell + 1)
            cell = destinations.pop(cell)
        cycles.append(cycle)
    return cycles
