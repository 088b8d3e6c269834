"""What `search` refuses, and the size of its numbers."""

import math

import numpy as np
import pytest

import fewest

ROADS = {"s": [("long", "g", 9), ("to a", "a", 2)], "a": [("short", "g", 3)], "g": []}


def drive(heuristic=None, roads=ROADS, **options):
    return fewest.search("s", roads.get, lambda town: town == "g", heuristic, **options)


@pytest.mark.parametrize(
    "estimates", [{"g": 1}, {"g": 0.5}, {"g": math.inf}, {"s": 6}, {"a": 4}, {"a": 3.5}, {"s": math.nan}]
)
def test_a_heuristic_that_is_seen_to_overestimate_is_refused(estimates):
    with pytest.raises(ValueError, match="heuristic"):
        drive(lambda town: estimates.get(town, 0))


@pytest.mark.parametrize("kind", [int, float, np.int8, np.float32, lambda left: left + 1e-12])
def test_an_exact_heuristic_may_be_any_number(kind):
    assert drive(lambda town: kind({"s": 5, "a": 3, "g": 0}[town])).moves == ["to a", "short"]


@pytest.mark.parametrize(
    "result",
    [None, "ag", ["ag"], [b"ag"], ("to", "go"), {("a", "g"): 1}, [{"a", "g"}], [("a",)], [("a", "g", 1, 1)]]
    + [[("a", "g", cost)] for cost in (1.5, "2", True, None)],
)
def test_moves_of_the_wrong_shape_are_refused(result):
    with pytest.raises(TypeError, match="moves"):
        drive(roads={"s": result, "g": []})


@pytest.mark.parametrize("result", ["no", [False], (False,), (each for each in ()), bool, np.zeros(2)])
def test_a_verdict_of_the_wrong_shape_is_refused(result):
    with pytest.raises(TypeError, match="is_goal"):
        fewest.search("s", ROADS.get, lambda _: result)


@pytest.mark.parametrize("result", [None, "0", (0,), np.zeros(1), np.str_("0")])
def test_an_estimate_of_the_wrong_shape_is_refused(result):
    with pytest.raises(TypeError, match="heuristic"):
        drive(lambda _: result)


@pytest.mark.parametrize("heuristic", [None, lambda _: 0])
@pytest.mark.parametrize("unit", [2**31, 2**60, 2**64 // 10])
def test_costs_have_64_bits(unit, heuristic):
    roads = {town: [(name, to, cost * unit) for name, to, cost in ways] for town, ways in ROADS.items()}
    answer = drive(heuristic, roads, hints=True, count=True, max_length=9 * unit)
    assert (answer.length, answer.solutions) == (5 * unit, 1)
    assert answer.hints == {"long": 0, "to a": 3 * unit}


@pytest.mark.parametrize("heuristic", [None, lambda _: 0])
@pytest.mark.parametrize("cost", [2**63, 2**64 - 2, 2**64])
def test_a_length_that_does_not_fit_is_an_error(cost, heuristic):
    with pytest.raises(ValueError, match=r"2\*\*64"):
        drive(heuristic, {"s": [("on", "a", cost)], "a": [("on", "b", cost)], "b": [("on", "g")], "g": []})


def test_a_path_that_does_not_fit_hides_no_other():
    roads = {"s": [("far", "a", 2**62), ("near", "g", 2**63)], "a": [("on", "g", 2**64 - 2)], "g": []}
    assert drive(roads=roads).moves == ["near"]


def test_counts_take_in_longer_solutions_or_leave_out_other_orders():
    def steps(number):
        return [(step, number + step) for step in (1, 2) if number + step <= 4]

    def count(**wishes):
        return fewest.search(0, steps, lambda number: number == 4, count=True, **wishes).solutions

    assert (count(), count(extra=1), count(extra=2), count(extra=1, up_to_order=True)) == (1, 4, 5, 2)
    with pytest.raises(ValueError, match="count=True"):
        fewest.search(0, steps, lambda number: number == 4, extra=1)


def test_a_solution_that_is_short_enough_ends_the_search():
    answer = fewest.search(0, lambda n: [("up", n + 1)], lambda n: n == 5, lambda n: 5 - n, enough=9)
    assert (answer.moves or answer.best_moves) == ["up"] * 5
