from collections.abc import Callable
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

__all__ = ["Call", "LimitError", "Solutions", "bfs", "cheapest", "distances", "label", "main", "search"]

_Fields: TypeAlias = dict[str, Any]
_Progress: TypeAlias = Callable[[str, int, int | None], object] | None

class LimitError(RuntimeError): ...

@final
class Solutions:
    def next(self, progress: _Progress) -> _Fields | None: ...

@final
class Call:
    def __new__(
        cls,
        question: str,
        puzzle: tuple[str, str | None],
        options: list[tuple[str, str | None]],
        pieces: str | None,
    ) -> Call: ...
    def solve(
        self, start: str | None, guide: Callable[[Any, int], Any] | None, progress: _Progress
    ) -> _Fields: ...
    def solve_each(self, starts: list[str], progress: _Progress) -> tuple[list[_Fields], str | None]: ...
    def solutions(self, start: str | None) -> Solutions: ...
    def lengths(self, positions: NDArray[np.uint16], progress: _Progress) -> NDArray[np.int64]: ...
    def explore(self, start: str | None, progress: _Progress) -> _Fields: ...
    def estimate(self, start: str | None, progress: _Progress) -> list[tuple[int, float, float]]: ...
    def generate(self, progress: _Progress) -> list[str]: ...

_Limits: TypeAlias = tuple[float | None, int | None, int | None, _Progress]
_Ending: TypeAlias = tuple[tuple[list[Any], float] | None, str | None]
_Callback: TypeAlias = Callable[[Any], Any]

def bfs(
    starts: list[Any], successors: _Callback, goal: Any, before: _Callback | None, limits: _Limits
) -> _Ending: ...
def cheapest(
    starts: list[Any], functions: tuple[_Callback, _Callback | None, _Callback], limits: _Limits
) -> _Ending: ...
def distances(starts: list[Any], successors: _Callback, limits: _Limits) -> dict[Any, int]: ...
def main(arguments: list[str]) -> int: ...
def label(cells: NDArray[np.uint8], labels: NDArray[np.int32], corners: bool) -> int: ...
def search(
    moves: Callable[[int], list[tuple[int, int, int]]],
    is_goal: Callable[[int], bool],
    heuristic: Callable[[int], int] | None,
    choices: dict[str, Any],
) -> dict[str, Any]: ...
