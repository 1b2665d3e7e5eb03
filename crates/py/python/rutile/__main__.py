"""The commands `rutile` and `rutile-otbnsim`."""

import signal
import sys
from collections.abc import Callable

from rutile import _core


def _run(command: Callable[[list[str]], int], name: str) -> int:
    # Python's handler would wait for the command to return.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return command([name, *sys.argv[1:]])


def main() -> int:
    return _run(_core.main, "rutile")


def otbnsim() -> int:
    return _run(_core.otbnsim, "rutile-otbnsim")


if __name__ == "__main__":
    sys.exit(main())
