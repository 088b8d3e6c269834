import math
import pickle
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import fewest

DATA = Path(__file__).parents[2] / "data"
HARD = fewest.generate("tiles", size=(6, 6), seed=2)[0]


def plain_costs(edges, starts):
    costs = dict.fromkeys(starts, 0)
    for _ in range(20):
        for one, other, cost in edges:
            if one in costs and costs[one] + cost < costs.get(other, math.inf):
                costs[other] = costs[one] + cost
    return costs


@pytest.mark.parametrize("seed", range(60))
def test_every_call_agrees_with_a_plain_search(seed):
    draw = random.Random(seed)
    prices = [0, 1, 7] + [0.25] * (seed % 2)
    edges = [(draw.randrange(20), draw.randrange(20), draw.choice(prices)) for _ in range(35)]
    starts = draw.sample(range(20), seed % 4)
    steps = plain_costs([(one, other, 1) for one, other, _ in edges], starts)
    left = plain_costs([(other, one, cost) for one, other, cost in edges], [19])

    def priced(node):
        return ((other, cost) for one, other, cost in edges if one == node)

    def after(node):
        return {other for other, _ in priced(node)}

    def before(node):
        return [one for one, other, _ in edges if other == node]

    assert fewest.distances(None, after, starts=starts) == steps
    for answer, wanted in [
        (fewest.bfs(None, after, goal=19, starts=starts), steps),
        (fewest.bfs(None, after, goal=19, before=before, starts=starts), steps),
        (fewest.dijkstra(None, priced, (19).__eq__, starts=starts), plain_costs(edges, starts)),
        (
            fewest.astar(None, priced, lambda node: left.get(node, math.inf), (19).__eq__, starts=starts),
            plain_costs(edges, starts),
        ),
    ]:
        assert (answer.status, answer.length) == ("solved" if 19 in wanted else "unsolvable", wanted.get(19))
        if answer.states is not None:
            assert answer.states[0] in starts and answer.states[-1] == 19
            assert all(
                other in after(one) for one, other in zip(answer.states, answer.states[1:], strict=False)
            )


def test_states_are_compared_as_a_dict_compares_them():
    @dataclass(frozen=True)
    class Place:
        x: int

        def __hash__(self):
            return self.x % 2

    assert fewest.bfs(Place(0), lambda at: [Place(at.x - 1), Place(at.x + 1)], goal=Place(5)).length == 5


def test_limits_are_answers():
    def endless(n):
        return [n + 1]

    assert fewest.bfs(0, endless, goal=-1, timeout=0.05).limit == "time"
    assert fewest.bfs(0, endless, goal=-1, memory=1 << 20).limit == "memory"
    assert [fewest.bfs(None, endless, goal=9, starts=[0, 1], max_length=n).length for n in (7, 8)] == [
        None,
        8,
    ]
    with pytest.raises(fewest.LimitError):
        fewest.distances(0, endless, memory=1 << 20)


@pytest.mark.parametrize(
    ("error", "successors", "heuristic", "is_goal"),
    [
        (ValueError, lambda n: [(n + 1, -1)], None, None),
        (ValueError, lambda n: [(n + 1, math.nan)], None, None),
        (ValueError, lambda n: [(n + 1, 2**63)], None, None),
        (ValueError, None, lambda n: 2 * abs(3 - n), None),
        (ValueError, None, lambda n: math.nan, None),
        (TypeError, lambda n: None, None, None),
        (TypeError, lambda n: [n + 1], None, None),
        (TypeError, lambda n: [(n + 1, "1")], None, None),
        (TypeError, lambda n: [([n], 1)], None, None),
        (TypeError, None, lambda n: None, None),
        (TypeError, None, None, lambda n: [False]),
        (ZeroDivisionError, lambda n: [(n + 1, 1 // (2 - n))], None, None),
    ],
)
def test_a_fault_is_raised_and_never_an_answer(error, successors, heuristic, is_goal):
    with pytest.raises(error):
        fewest.astar(
            0, successors or (lambda n: [(n + 1, 1)]), heuristic or (lambda n: 0), is_goal or (3).__eq__
        )


def test_a_solution_has_its_positions():
    answer = fewest.solve("cups", "W*B", "B*W")
    assert len(answer.states) == answer.length + 1 and (answer.states[0], answer.states[-1]) == ("W*B", "B*W")
    assert pickle.loads(pickle.dumps(answer)).states == answer.states
    assert fewest.search(1, lambda n: [("x2", 2 * n)], (4).__eq__).states == [1, 2, 4]


def test_rules_bring_their_start_and_take_constants():
    jugs = DATA / "puzzles/jugs.toml"
    assert fewest.solve(jugs).length == 6
    assert fewest.solve(jugs, constants={"holds": np.array([2, 6]), "wanted": 3}).status == "unsolvable"


def test_generators_give_each_cell_what_their_entry_names():
    puzzle = fewest.permutations([[2, 0, 1, 3], np.array([0, 1, 3, 2])], goal="cabd")
    assert fewest.solve(puzzle, "a b c d").moves == ["g0"]
    with pytest.raises(ValueError, match="no permutation"):
        fewest.permutations([[0, 0]])


def test_a_guide_steers_the_beam_and_its_solution_replays():
    def squares(boards):
        home, cell = (boards - 1) % 36, np.arange(36)
        return (((home // 6 - cell // 6) ** 2 + (home % 6 - cell % 6) ** 2) * (boards > 0)).sum(axis=1)

    shapes = []
    answer = fewest.solve(
        "tiles", HARD, quick=True, guide=lambda rows: shapes.append(rows.shape) or squares(rows)
    )
    board = [int(tile) for tile in answer.start.replace("/", " ").split()]
    for move in answer.best_moves:
        blank = board.index(0)
        other = blank + {"U": -6, "D": 6, "L": -1, "R": 1}[move]
        board[blank], board[other] = board[other], 0
    assert board == [*range(1, 36), 0] and len(answer.best_moves) == answer.upper_bound
    assert {columns for _, columns in shapes} == {36}


@pytest.mark.parametrize(
    ("error", "guide", "quick"),
    [(KeyError, lambda rows: {}[0], True), (TypeError, lambda rows: 1, True), (ValueError, len, False)],
)
def test_a_fault_of_a_guide_is_raised(error, guide, quick):
    with pytest.raises(error):
        fewest.solve("tiles", HARD, quick=quick, guide=guide)
