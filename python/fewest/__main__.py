"""The `fewest` command."""

import signal
import sys

from . import _native


def main() -> None:
    """Runs the command with this process's arguments."""
    # The command watches for Ctrl-C itself, unless whoever started it has that ignored.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(["fewest", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
