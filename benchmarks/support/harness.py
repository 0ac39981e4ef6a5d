"""Helpers to run Thalweg, time functions and print results."""

import os
import platform
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CORE_COUNT = 2  # Applies to both Thalweg and the reference libraries.


def run_thalweg(*arguments: str | Path) -> str:
    """Runs the release executable with `arguments` and returns its standard output."""
    command = [ROOT / "build/bin/thalweg", *arguments]
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    if process.returncode != 0:
        sys.exit(process.stderr)
    return process.stdout


def measure_median_seconds(function: Callable[[], object], repeat_count: int) -> float:
    times = []
    for _ in range(repeat_count):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def print_heading(title: str, packages: Iterable[str]) -> None:
    """Prints `title`, the processor model and the versions of the reference `packages`."""
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = model[1] if model else platform.machine()
    print(f"\n{title}\nProcessor: {processor}, {len(os.sched_getaffinity(0))} cores")
    if versions := ", ".join(f"{package} {version(package)}" for package in packages):
        print(f"Peers: {versions}, on Python {platform.python_version()}")
    print(flush=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Prints a Markdown table whose columns after the first hold numbers."""
    lines = [header, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    for label, *numbers in lines:
        cells = [label.ljust(widths[0]), *map(str.rjust, numbers, widths[1:])]
        print(f"| {' | '.join(cells)} |")
    print(flush=True)


def print_times(python_seconds: float, thalweg_seconds: float) -> None:
    times = [
        f"{python_seconds:.3f}",
        f"{thalweg_seconds:.3f}",
        f"{python_seconds / thalweg_seconds:.1f}",
    ]
    print_table(["Seconds", "Python", "Thalweg", "Python / Thalweg"], [["Study", *times]])
