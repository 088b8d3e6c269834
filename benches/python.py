"""Times the Python package beside the command, SciPy and OpenCV. It needs scipy and opencv-python-headless."""

import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from functools import partial

import cv2
import numpy as np
import scipy.ndimage

import fewest


def best(work: Callable[[], object]) -> float:
    """The seconds of the fastest of three runs."""
    return min(timeit.repeat(work, number=1, repeat=3))


def main() -> None:
    """Prints a line for each piece of work."""
    random = np.random.default_rng(1)
    boards = random.permuted(np.tile(np.arange(9, dtype=np.uint8), (2_000_000, 1)), axis=1)
    with tempfile.NamedTemporaryFile() as file:
        np.hstack([boards + 48, np.full((len(boards), 1), 10, np.uint8)]).tofile(file.name)
        command = [sys.executable, "-m", "fewest", "batch", "tiles", file.name, "--format", "lengths"]
        theirs = best(partial(subprocess.run, command, stdout=subprocess.DEVNULL, check=True))
    print(f"lengths: {best(partial(fewest.lengths, 'tiles', boards)):.3f} s, the command {theirs:.3f} s")
    for share in 0.1, 0.5, 0.9:
        grid = (random.random((10_000, 10_000), np.float32) < share).view(np.uint8)
        assert fewest.regions(grid).count == cv2.connectedComponents(grid)[0] - 1
        calls = (
            fewest.regions,
            partial(scipy.ndimage.label, structure=np.ones((3, 3))),
            cv2.connectedComponents,
        )
        ours, by_scipy, by_opencv = (best(partial(call, grid)) for call in calls)
        print(f"regions, {share:.0%} marked: {ours:.3f} s, SciPy {by_scipy:.3f} s, OpenCV {by_opencv:.3f} s")


if __name__ == "__main__":
    main()
