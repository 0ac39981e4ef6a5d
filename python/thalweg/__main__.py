"""Entry point of the `thalweg` command: replaces this process with the bundled executable."""

import os
import signal
import sys
from pathlib import Path

PROGRAM = Path(__file__).parent / "bin" / "thalweg"


def main() -> None:
    # Python ignores SIGPIPE, and the executable would inherit that disposition.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(PROGRAM, [str(PROGRAM), *sys.argv[1:]])


if __name__ == "__main__":
    main()
