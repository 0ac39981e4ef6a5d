"""Runs Thalweg's study with default options on a directory of tasks.

A task is a CSV file named SOURCE_N_TARGET.csv, with an ISO date column and then numeric columns.
"""

import csv
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from support.harness import CORE_COUNT, ROOT, run_thalweg

SIMULATED_TASK_COUNT = 5


@dataclass(frozen=True)
class SelectedModel:
    model: str
    scores: dict[str, float]  # Test-set scores, by metric.
    seconds: float


def parse_target_name(path: Path) -> str:
    return path.stem.split("_", 2)[2]


def find_tasks(directory: Path | None, scratch_directory: Path) -> list[Path]:
    """Returns the task files in `directory`, or simulates tasks if `directory` is None."""
    for seed in range(1, SIMULATED_TASK_COUNT + 1) if directory is None else []:
        command = [sys.executable, str(ROOT / "examples/simulate_cod.py"), "--seed", str(seed)]
        (scratch_directory / f"simulated_{seed}_COD.csv").write_bytes(
            subprocess.check_output(command)
        )
    tasks = sorted((directory or scratch_directory).glob("*_*_*.csv"))
    if not tasks:
        sys.exit(f"{directory} has no file named SOURCE_N_TARGET.csv")
    return tasks


def run_default_study(path: Path, output_directory: Path) -> SelectedModel:
    start = time.perf_counter()
    run_thalweg(
        "study",
        path,
        "--target",
        parse_target_name(path),
        f"--threads={CORE_COUNT}",
        "--out",
        output_directory,
    )
    seconds = time.perf_counter() - start
    with (output_directory / "metrics.csv").open(newline="") as file:
        rows = [
            row
            for row in csv.DictReader(file)
            if (row["chosen"], row["part"], row["station"]) == ("1", "test", "")
        ]
    scores = {row["metric"]: float(row["value"] or "nan") for row in rows}
    return SelectedModel(rows[0]["model"], scores, seconds)
