"""The interpreter exits while a daemon thread is inside a call."""

import subprocess
import sys

import pytest

PROGRAM = """
import sys, threading, time, types
import fewest

class Lingers:
    def __del__(self, sleep=time.sleep):
        sleep(0.3)

def nap(*_):
    time.sleep(0.02)

HARD = "0 15 14 13/12 11 10 9/8 7 6 5/4 3 2 1"
threading.Thread(target=lambda: {call}, daemon=True).start()
time.sleep(0.5)
sys.modules["last"] = types.ModuleType("last")
sys.modules["last"].lingers = Lingers()
"""


@pytest.mark.parametrize(
    "call",
    [
        "fewest.solve('tiles', HARD, heuristic='manhattan', threads=1)",
        "fewest.solve('tiles', HARD, heuristic='manhattan', threads=1, progress=lambda *_: [nap() for _ in range(999)])",
        "fewest.search(0, lambda n: [('+', n + 1)], lambda _: False)",
        "fewest.search(0, lambda n: [('+', n + 1)], nap)",
    ],
)
def test_the_process_ends_quietly(call):
    ended = subprocess.run([sys.executable, "-c", PROGRAM.format(call=call)], capture_output=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (0, b"")
