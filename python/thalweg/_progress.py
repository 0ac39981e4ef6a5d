"""Runs long calls on a worker thread, so that the caller can show progress and handle Ctrl-C."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

from thalweg._core import Progress

_POLL_INTERVAL_SECONDS = 0.1
_BAR_WIDTH = 30


class ProgressBar:
    """A one-line progress bar on stderr.

    If `is_shown` is None, it is shown only in a terminal or a notebook.
    """

    def __init__(self, is_shown: bool | None) -> None:
        in_notebook = "ipykernel" in sys.modules
        self._is_shown = (in_notebook or sys.stderr.isatty()) if is_shown is None else is_shown
        self._line = ""

    def show(self, completed: int, total: int, unit: str = "steps") -> None:
        if total > 0:
            total = max(total, completed)
            bar = "#" * (_BAR_WIDTH * completed // total)
            self._write(f"[{bar:{_BAR_WIDTH}}] {completed} of {total} {unit}")

    def clear(self) -> None:
        self._write("")

    def _write(self, line: str) -> None:
        if self._is_shown and line != self._line:
            print(
                f"\r{line:{len(self._line)}}", end="" if line else "\r", file=sys.stderr, flush=True
            )
            self._line = line


def run_interruptibly[T](
    function: Callable[[Progress], T], show_progress: bool | None = False
) -> T:
    """Runs `function` on a worker thread and returns its result.

    Ctrl-C raises KeyboardInterrupt immediately, and cancels `function` at its next progress step.
    """
    progress, progress_bar = Progress(), ProgressBar(show_progress)
    pool = ThreadPoolExecutor(1, "thalweg")
    try:
        future = pool.submit(function, progress)
        while not wait([future], _POLL_INTERVAL_SECONDS).done:
            progress_bar.show(progress.done, progress.total)
        return future.result()
    finally:
        progress.cancel()
        progress_bar.clear()
        pool.shutdown(wait=False)
