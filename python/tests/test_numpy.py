"""NumPy's masks, scalars and unaligned arrays."""

import numpy as np
import pytest

import fewest

BOARD = [1, 2, 3, 4, 5, 6, 0, 7, 8]


@pytest.mark.parametrize("dtype", [bool, np.uint8, float])
def test_masked_cells_are_in_no_region(dtype):
    grid = np.ma.array(np.ones((2, 3), dtype), mask=[[0, 1, 0], [0, 1, 1]])
    for cells in grid, list(grid), [list(row) for row in grid]:
        assert fewest.regions(cells).labels.tolist() == [[1, 0, 2], [1, 0, 0]]


def test_a_position_has_no_masked_cells():
    board = np.ma.masked_equal(BOARD, 7)
    for call in (
        lambda: fewest.solve("tiles", board),
        lambda: fewest.solve("tiles", list(board.reshape(3, 3))),
        lambda: fewest.solve("tiles", BOARD, board),
        lambda: fewest.lengths("tiles", board[None]),
        lambda: fewest.lengths("tiles", [board]),
        lambda: list(fewest.batch("tiles", board[None])),
    ):
        with pytest.raises(ValueError, match="masked"):
            call()


def test_scalars_are_options():
    options = {
        "count": np.True_,
        "quick": np.False_,
        "max_length": np.float64(5),
        "timeout": np.float32(30.5),
        "memory": np.int64(1 << 28),
    }
    assert fewest.solve("tiles", BOARD, size=np.array([3, 3]), threads=np.uint8(1), **options).solutions == 1
    assert fewest.solve("tiles", BOARD, timeout=np.timedelta64(10**10, "ns")).length == 2
    assert fewest.search(0, lambda n: [("+", n + 1)], lambda n: np.bool_(n == 3), **options).solutions == 1


def test_an_unaligned_array_is_read_rightly():
    boards = np.frombuffer(b"." + np.array([BOARD, BOARD], np.uint16).tobytes(), np.uint16, offset=1)
    assert not boards.flags.aligned
    assert fewest.lengths("tiles", boards.reshape(2, 9)).tolist() == [2, 2]
    assert fewest.regions(boards.reshape(2, 9)).areas.tolist() == [12, 4]
