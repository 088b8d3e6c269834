import itertools
import json
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import fewest

DATA = Path(__file__).parents[2] / "data"
HARD = np.array([*range(35, 2, -1), 1, 2, 0]).reshape(6, 6)


@pytest.mark.parametrize(
    "start",
    [
        "12345678.",
        [1, 2, 3, 4, 5, 6, 7, 8, 0],
        ((1, 2, 3), (4, 5, 6), (7, 8, 0)),
        np.array([[1.0, 2, 3], [4, 5, 6], [7, 8, 0]]),
    ],
)
def test_a_position_is_text_or_sequences(start):
    answer = fewest.solve("tiles", start, "123.46758", canonical=True)
    assert (answer.status, answer.length, answer.moves, answer.lower_bound) == (
        "solved",
        3,
        ["L", "U", "L"],
        None,
    )
    assert repr(answer) == "Answer(status='solved', length=3, moves=['L', 'U', 'L'])"
    assert pickle.loads(pickle.dumps(answer)) == answer
    assert "<svg" in answer._repr_svg_()


def test_the_module_and_the_command_give_one_record():
    flags = ["--canonical", "--count", "--hints", "--metric", "multi", "--format", "jsonl"]
    record = json.loads(
        subprocess.check_output([sys.executable, "-m", "fewest", "solve", "tiles", "867254301", *flags])
    )
    answer = fewest.solve("tiles", "867254301", canonical=True, count=True, hints=True, metric="multi")
    assert {**{key: getattr(answer, key) for key in record}, "moves": " ".join(answer.moves)} == record


def test_every_kind_of_puzzle_is_there():
    assert fewest.solve("cups", list("WW*BB"), "mirror", reach=2).length == 8
    assert fewest.solve("cube", "R U").moves == ["U'", "R'"]
    assert fewest.solve("cube", "R2", metric="quarter", moves=["R", "U"]).length == 2
    assert fewest.solve("maze", "corner\n2 1 N 1 2\n1 1 NR *\n0\n").moves == ["N", "E"]
    assert fewest.solve("blocks", ["AB.", "..."], ["..A", "..."]).length == 1
    assert fewest.explore(DATA / "puzzles/pocket-cube.tws").states == 3674160


def test_every_question_is_there():
    assert len({tuple(each.moves) for each in fewest.solutions("tiles", "867254301")}) == 40
    cases = fewest.generate("tiles", size=(3, 3), length=range(7, 8), count=3, seed=1)
    assert [answer.length for answer in fewest.batch("tiles", cases)] == [7, 7, 7]
    assert fewest.estimate("tiles", "867254301", max_length=29)[-1].bound == 29
    quick = fewest.solve("tiles", HARD, quick=True, timeout=0.2)
    assert quick.status == "bounded" and quick.lower_bound < quick.upper_bound == len(quick.best_moves)
    assert fewest.solve("tiles", "867254301", part=(1, 2), max_length=5).part == "1/2"


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        (lambda: fewest.solve("tiles", "112345678"), "blank"),
        (lambda: fewest.solve("tiles", None), "a position is"),
        (lambda: fewest.solve("tiles", [[1, 2], [0]]), "row 2"),
        (lambda: fewest.solve("chess", "e4"), "not a puzzle"),
        (lambda: fewest.solve("tiles", "123456780", max_lenght=3), "max_length"),
        (lambda: fewest.solve("tiles", "123456780", timeout=-1), "not a time"),
        (lambda: fewest.solve("tiles", "123456780", reach=2), "only to cups"),
        (
            lambda: fewest.solve("tiles", "123456780", quick=True, count=True),
            "^count cannot be used with quick",
        ),
        (lambda: fewest.batch("tiles", [], checkpoint="place"), "no option checkpoint"),
        (lambda: fewest.lengths("tiles", [[1, 2, 3, 0]], hints=True), "no option hints"),
        (lambda: list(fewest.batch("tiles", ["123456780", "oops"])), "start 1"),
        (lambda: fewest.lengths("tiles", [[1, 2, 3, 0], [1, 1, 1, 1]]), "row 1"),
        (lambda: fewest.lengths("tiles", [[1, 2, 3, -65536]]), "0 to 65535"),
        (lambda: fewest.regions([1, 0]), "rows of numbers"),
    ],
)
def test_bad_input_raises_value_error(wrong, words):
    with pytest.raises(ValueError, match=words):
        wrong()


def test_a_space_that_does_not_fit_raises_limit_error():
    with pytest.raises(fewest.LimitError):
        fewest.explore("cube")


def test_a_batch_may_be_endless():
    answers = fewest.batch("tiles", itertools.cycle(["1234567.8", "867254301"]))
    assert [answer.length for answer in itertools.islice(answers, 100)] == [1, 31] * 50


@pytest.mark.parametrize("dtype", [np.uint8, np.int8, np.int64, ">u4"])
def test_lengths_takes_any_integers_in_any_order(dtype):
    boards = np.random.default_rng(1).permuted(np.tile(np.arange(9), (300, 1)), axis=1)
    wanted = [-1 if answer.length is None else answer.length for answer in fewest.batch("tiles", boards)]
    for array in (
        boards.astype(dtype),
        np.asfortranarray(boards, dtype),
        boards.reshape(-1, 3, 3).astype(dtype),
    ):
        assert fewest.lengths("tiles", array).tolist() == wanted
    assert fewest.lengths("tiles", boards, max_length=20).tolist() == [
        -2 if each > 20 else each for each in wanted
    ]


def test_lengths_takes_other_shapes_and_rules():
    assert fewest.lengths("tiles", [[[1, 2, 3], [0, 4, 5]], [[2, 1, 3], [4, 5, 0]]]).tolist() == [2, -1]
    assert fewest.lengths("tiles", [[*range(1, 14), 0, 14, 15]]).tolist() == [2]
    assert fewest.lengths("tiles", [[1, 2, 3, 4, 5, 6, 0, 7, 8]], metric="multi").tolist() == [1]


def flood(grid, neighbours):
    labels, count = np.zeros(grid.shape, int), 0
    steps = [step for step in itertools.product((-1, 0, 1), repeat=2) if neighbours == 8 or 0 in step]
    for first in zip(*grid.nonzero(), strict=True):
        count += not labels[first]
        pending = [first]
        while pending:
            row, column = pending.pop()
            if (
                0 <= row < len(grid)
                and 0 <= column < grid.shape[1]
                and grid[row, column]
                and not labels[row, column]
            ):
                labels[row, column] = count
                pending += [(row + down, column + across) for down, across in steps]
    return labels


@pytest.mark.parametrize("neighbours", [4, 8])
@pytest.mark.parametrize(
    ("shape", "share"),
    [((1, 1), 1), ((7, 64), 0.5), ((130, 9), 0.4), ((40, 200), 0.99), ((300, 257), 0.45), ((3, 0), 1)],
)
def test_regions_equal_a_flood_fill(shape, share, neighbours):
    grid = np.random.default_rng(1).random(shape) < share
    wanted = flood(grid, neighbours)
    for array in grid, np.asfortranarray(grid * 256), grid * 0.5:
        found = fewest.regions(array, neighbours)
        assert (found.labels == wanted).all() and found.count == wanted.max(initial=0)
        assert found.areas.tolist() == np.bincount(wanted.ravel())[1:].tolist()


def test_search_takes_states_costs_and_a_heuristic():
    def moves(number):
        yield "+", number + 1
        yield "*", number * 2

    assert fewest.search(1, moves, lambda n: n == 1000).length == 14
    assert fewest.search(1, moves, lambda n: n == 4, count=True).solutions == 2
    costly = fewest.search(
        1,
        lambda n: [("+", n + 1, 1), ("*", n * 2, 5)],
        lambda n: n == 16,
        lambda n: 0 if n <= 16 else float("inf"),
    )
    assert (costly.length, costly.moves[-1]) == (12, "*")
    assert fewest.search(0, lambda n: [("+", (n + 1) % 5)], lambda n: n == 7).status == "unsolvable"
    assert fewest.search(1, moves, lambda n: False, max_length=5).limit == "length"


def test_the_exception_of_a_callback_arrives_as_it_was_raised():
    error = KeyError("mine")

    def fail(*_):
        raise error

    for call in (
        lambda: fewest.search(1, fail, lambda n: False),
        lambda: fewest.search(1, lambda n: [("+", n + 1)], fail),
        lambda: fewest.search(1, lambda n: [("+", n + 1)], lambda n: False, fail),
        lambda: fewest.solve("tiles", HARD, progress=fail),
    ):
        with pytest.raises(KeyError) as caught:
            call()
        assert caught.value is error


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
def test_ctrl_c_ends_a_search():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        fewest.solve("tiles", HARD)
    signal.signal(signal.SIGINT, before)
    assert fewest.solve("tiles", "867254301").length == 31


def length_of(case):
    return fewest.solve("tiles", case).length


@pytest.mark.skipif(os.name != "posix", reason="it forks")
def test_threads_and_forks_get_the_same_answers():
    cases = fewest.generate("tiles", size=4, length=44, count=6, seed=1)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(length_of, cases)) == [44] * 6
    with multiprocessing.get_context("fork").Pool(2) as processes:
        assert processes.map(length_of, cases) == [44] * 6
