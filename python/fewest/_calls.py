"""The calls that take positions."""

from __future__ import annotations

import itertools
import json
import os
import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, TypeAlias

from . import _native
from ._answers import Answer, Census, Prediction, answer_of
from ._definitions import key_of, text_of, toml_of
from ._numpy import check_position, plain

Puzzle: TypeAlias = "str | os.PathLike[str] | Mapping[str, Any]"
#: Text, nested sequences, an array or, for a twisty puzzle, a KPattern.
Position: TypeAlias = Any
#: It is given what is at work, how much of that is done, and of how much if that is known.
Progress: TypeAlias = "Callable[[str, int, int | None], object] | None"

WORD_PUZZLES = ("cups", "blocks", "rush-hour")
_LARGEST_CHUNK = 4096
_CHUNK_SECONDS = 0.2


def spell(puzzle: Puzzle, position: Position) -> str:
    """A position as the command reads it."""
    if isinstance(position, str):
        return position
    if isinstance(position, Mapping):
        return "KPattern " + json.dumps(dict(position))
    check_position(position)
    cells = position.tolist() if hasattr(position, "tolist") else position
    if isinstance(cells, bytes) or not isinstance(cells, Iterable):
        raise ValueError(f"a position is text, a sequence or an array, not {position!r}")
    rows = list(cells)
    if isinstance(cells, Iterator):
        check_position(rows)
    if rows and all(isinstance(row, Iterable) and not isinstance(row, str) for row in rows):
        return "/".join(_row(puzzle, row) for row in rows) + "/" * (len(rows) == 1 and puzzle == "tiles")
    if puzzle in ("blocks", "rush-hour") and all(isinstance(row, str) and len(row) > 1 for row in rows):
        return "/".join(rows)
    return _row(puzzle, rows)


def _spell_start(puzzle: Puzzle, start: Position | None) -> str | None:
    is_defined = isinstance(puzzle, Mapping) or "." in os.fspath(puzzle)
    return None if start is None and is_defined else spell(puzzle, start)


def _row(puzzle: Puzzle, cells: Iterable[Any]) -> str:
    words = [str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell) for cell in cells]
    if puzzle not in WORD_PUZZLES:
        return " ".join(words)
    if any(len(word) != 1 for word in words):
        raise ValueError(f"each cell of {puzzle} is one character")
    return "".join(words)


def call(
    question: str, puzzle: Puzzle, options: Mapping[str, Any], pieces: str | None = None
) -> _native.Call:
    """Opens the puzzle. The options are read and checked by the code that serves the command too."""
    given: list[tuple[str, str | None]] = []
    for name, value in options.items():
        value = value if name in ("goal", "goals") else plain(value)
        if name == "goals":
            if isinstance(value, str) or value is not None and not len(value):
                raise ValueError("goals is a list of one position or more")
            given += [("goal", spell(puzzle, goal)) for goal in (() if value is None else value)]
        elif name == "constants":
            given += [("set", f"{key_of(key)} = {toml_of(each)}") for key, each in (value or {}).items()]
        elif value is not None and value is not False:
            given.append((name.replace("_", "-"), None if value is True else _value(puzzle, name, value)))
    source = (
        ("definition.toml", text_of(puzzle)) if isinstance(puzzle, Mapping) else (os.fspath(puzzle), None)
    )
    try:
        return _native.Call(question, source, given, pieces)
    except ValueError as error:
        keywords = re.sub(r"(?<![\w-])--([a-z][a-z-]*)", lambda flag: flag[1].replace("-", "_"), str(error))
        raise ValueError(keywords) from None


def _value(puzzle: Puzzle, name: str, value: Any) -> str:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if name == "goal":
        return spell(puzzle, value)
    if isinstance(value, range) and value.step == 1:
        return f"{value.start}..{value.stop - 1}"
    if isinstance(value, tuple | list):
        return {"size": "x", "part": "/", "length": ".."}.get(name, ",").join(map(str, value))
    if name in ("timeout", "checkpoint_every") and not isinstance(value, str):
        return f"{value.total_seconds() if hasattr(value, 'total_seconds') else value:f}"
    return f"{int(value)}B" if name == "memory" and not isinstance(value, str) else str(value)


def solve(
    puzzle: Puzzle,
    start: Position | None = None,
    goal: Position | None = None,
    *,
    guide: Callable[[Any], Any] | None = None,
    progress: Progress = None,
    **options: Any,
) -> Answer:
    """Finds the fewest moves from `start` to `goal`, or to the puzzle's usual goal. Rules bring a start too.

    The options are the flags of `fewest solve`. Bad input raises ValueError; a limit is an answer. Under `quick` or
    `within`, beams follow `guide(array)`, which gives a number for the position in each row, lower nearer the goal.
    """
    solver = call("solve", puzzle, {**options, "goal": goal})
    scores = None if guide is None else partial(_scores, guide)
    return answer_of(solver.solve(_spell_start(puzzle, start), scores, progress))


def _scores(guide: Callable[[Any], Any], numbers: Any, count: int) -> Any:
    import numpy as np

    scores = np.asarray(guide(numbers.reshape(count, -1)))
    if scores.dtype.kind not in "biuf" or scores.shape not in ((count,), (count, 1)):
        raise TypeError(
            f"guide gave {scores.dtype} of shape {scores.shape}, not a number for each of {count} rows"
        )
    if np.isnan(scores).any():
        raise ValueError("guide gave NaN")
    return np.ascontiguousarray(scores, np.float32).ravel()


def solutions(
    puzzle: Puzzle,
    start: Position | None = None,
    goal: Position | None = None,
    *,
    progress: Progress = None,
    **options: Any,
) -> Iterator[Answer]:
    """An answer for each shortest solution in move order, then any `extra` longer, or one that says why not."""
    found = call("solutions", puzzle, {**options, "goal": goal}).solutions(_spell_start(puzzle, start))
    return map(answer_of, iter(lambda: found.next(progress), None))


def batch(
    puzzle: Puzzle,
    starts: Iterable[Position],
    goal: Position | None = None,
    *,
    progress: Progress = None,
    **options: Any,
) -> Iterator[Answer]:
    """Solves each start on every core, and gives the answers in order. `starts` may be endless.

    A start may bring its own goal, as "START -> GOAL". A bad one raises ValueError in its turn.
    """
    if isinstance(starts, str):
        raise ValueError("starts is one string; give a list of positions, or call solve")
    return _answers(
        call("batch", puzzle, {**options, "goal": goal}),
        (spell(puzzle, start) for start in starts),
        progress,
    )


def _answers(solver: _native.Call, starts: Iterator[str], progress: Progress) -> Iterator[Answer]:
    size = least = 2 * (os.cpu_count() or 1)
    done = 0
    while chunk := list(itertools.islice(starts, size)):
        began = time.monotonic()
        records, complaint = solver.solve_each(chunk, progress)
        size = (
            min(2 * size, _LARGEST_CHUNK)
            if time.monotonic() - began < _CHUNK_SECONDS
            else max(size // 2, least)
        )
        yield from map(answer_of, records)
        done += len(records)
        if complaint is not None:
            raise ValueError(f"start {done}: {complaint}")


def explore(
    puzzle: Puzzle, start: Position | None = None, *, progress: Progress = None, **options: Any
) -> Census:
    """Counts the positions at each distance from `start`, or from the goal. LimitError says that they do not fit."""
    text = None if start is None else spell(puzzle, start)
    return Census(**call("explore", puzzle, options).explore(text, progress))


def estimate(
    puzzle: Puzzle,
    start: Position | None = None,
    goal: Position | None = None,
    *,
    progress: Progress = None,
    **options: Any,
) -> list[Prediction]:
    """Predicts what `solve` would spend to rule out each length, up to `max_length` or a known solution."""
    solver = call("estimate", puzzle, {**options, "goal": goal})
    bounds = solver.estimate(_spell_start(puzzle, start), progress)
    return [Prediction(bound, round(nodes), seconds) for bound, nodes, seconds in bounds]


def generate(
    puzzle: Puzzle, pieces: Position | None = None, *, progress: Progress = None, **options: Any
) -> list[str]:
    """Seeded random cases, each as `solve` and `batch` read it. Sliding blocks need a board with their `pieces`."""
    text = None if pieces is None else spell(puzzle, pieces)
    return call("generate", puzzle, options, text).generate(progress)
