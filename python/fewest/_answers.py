"""What the calls give."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, repr=False)
class Answer:
    """The record of one case. A field that the record lacks is None.

    `length` and `moves` always mean "proved shortest". A search that stopped has `lower_bound` instead and, if it
    knows a solution, `upper_bound` and `best_moves`.
    """

    status: Literal["solved", "unsolvable", "limit", "bounded", "part"]
    length: int | None = None
    moves: list[Any] | None = None
    limit: Literal["time", "memory", "length", "disk", "share"] | None = None
    lower_bound: int | None = None
    upper_bound: int | None = None
    best_moves: list[Any] | None = None
    solutions: int | None = None
    hints: dict[Any, int] | None = None
    part: str | None = None
    id: str | None = field(default=None, repr=False)
    start: Any = field(default=None, repr=False)
    goal: str | None = field(default=None, repr=False)
    reason: str | None = field(default=None, repr=False)
    rules: str | None = field(default=None, repr=False)
    algorithm: str | None = field(default=None, repr=False)
    heuristic: str | None = field(default=None, repr=False)
    expanded: int | None = field(default=None, repr=False)
    generated: int | None = field(default=None, repr=False)
    seconds: float | None = field(default=None, repr=False, compare=False)
    svg: str | None = field(default=None, repr=False, compare=False)
    #: The positions of the solution, with both ends.
    states: list[Any] | None = field(default=None, repr=False, compare=False)

    def __repr__(self) -> str:
        values = ((each.name, getattr(self, each.name)) for each in fields(self) if each.repr)
        return f"Answer({', '.join(f'{name}={value!r}' for name, value in values if value is not None)})"

    def _repr_svg_(self) -> str | None:
        return self.svg


def answer_of(record: dict[str, Any]) -> Answer:
    """The answer of the native fields, whose count is bytes and whose hints are pairs."""
    if record["solutions"] is not None:
        record["solutions"] = int.from_bytes(record["solutions"], "little")
    if record["hints"] is not None:
        record["hints"] = dict(record["hints"])
    return Answer(**record)


@dataclass(frozen=True)
class Census:
    """How many positions lie at each distance from a start. `limit` says what ended a count that is not complete."""

    states: int
    radius: int
    complete: bool
    layers: list[int]
    farthest: list[str] = field(repr=False)
    limit: Literal["time", "memory", "length", "disk", "share"] | None = None


class Prediction(NamedTuple):
    """The nodes and the seconds, from the start, that it takes to rule out every length up to `bound`."""

    bound: int
    generated: int
    seconds: float


@dataclass(frozen=True, eq=False)
class Regions:
    """The regions of a grid. `labels` numbers them from 1 in the order of their first cells, and is 0 elsewhere."""

    count: int
    labels: NDArray[np.int32] = field(repr=False)

    @cached_property
    def areas(self) -> NDArray[np.intp]:
        """The cells of each region, in the same order."""
        import numpy as np

        return np.bincount(self.labels.ravel(), minlength=self.count + 1)[1:]
