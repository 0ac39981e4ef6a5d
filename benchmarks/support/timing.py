"""Times one operation: a library's in-process, Thalweg's via benchmarks/engine_driver."""

import json
import re
import statistics
import subprocess
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from support.harness import ROOT

Settings = Mapping[str, object]


@dataclass(frozen=True)
class Measurement:
    seconds: float
    megabytes: float = 0  # The increase in peak resident memory during the operation.
    values: list[float] = field(default_factory=list)


def time_repeatedly(function: Callable[[], Any]) -> tuple[float, Any]:
    """Calls `function` repeatedly for 0.5 s. Returns the median seconds and the last result."""
    times, total_seconds = [], 0.0
    while total_seconds < 0.5:
        start = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - start)
        total_seconds += times[-1]
    return statistics.median(times), result


def read_peak_megabytes() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def measure_added_megabytes(function: Callable[[], Any]) -> float:
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak to the current resident size.
    before = read_peak_megabytes()
    function()
    return read_peak_megabytes() - before


def run_engine_driver(
    table_path: Path,
    instruction_set: str,
    operation: str,
    count: int,
    method: str,
    settings: Settings,
) -> Measurement:
    arguments = [
        table_path,
        instruction_set,
        operation,
        count,
        method,
        *(f"{k}={v}" for k, v in settings.items()),
    ]
    command = [str(ROOT / "build/bin/thalweg-engine-driver"), *map(str, arguments)]
    return Measurement(
        **json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    )
