"""Times whole commands as tables grow, on a simulated network with missing values, ties and skew.

Each row is one run. Growth is the time at the larger size divided by the time at a tenth of that
size, so 10 is linear; the target of 13 allows for sorting and noise. Memory is the peak resident
size. --largest skips tables with more rows than its value.
"""

import argparse
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from support.harness import (
    CORE_COUNT,
    ROOT,
    measure_median_seconds,
    print_heading,
    print_table,
    run_thalweg,
)

MAX_GROWTH_RATIO = 13
CLASS_OPTIONS = ("--classes", "5,10")
# Row count, feature count, options, maximum seconds and maximum megabytes.
STUDIES = [
    (30_000, 20, (), 60, 4000),
    (30_000, 20, CLASS_OPTIONS, 60, 4000),
    (30_000, 200, (), 60, 4000),
    (30_000, 200, CLASS_OPTIONS, 60, 4000),
    (300, 2000, (), 60, 4000),
    (1_000_000, 20, (), 600, 4000),
    (1_000_000, 20, CLASS_OPTIONS, 600, 4000),
]


@dataclass(frozen=True)
class ResourceUsage:
    seconds: float
    megabytes: float


def measure_command(*arguments: str | Path) -> ResourceUsage:
    start = time.perf_counter()
    command = [ROOT / "build/bin/thalweg", *arguments, "--threads", str(CORE_COUNT)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        assert process.stderr is not None
        messages = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(messages.decode())
    return ResourceUsage(time.perf_counter() - start, usage.ru_maxrss / 1024)


def write_simulated_table(
    path: Path, row_count: int, feature_count: int, station_count: int
) -> None:
    from support.network import write_network

    write_network(path, row_count, feature_count, station_count)


@cache
def get_table_path(
    directory: Path, row_count: int, feature_count: int = 20, station_count: int = 100
) -> Path:
    """Writes a simulated table once, and returns its path.

    A separate process writes it, because a child's peak memory starts at its parent's resident
    size.
    """
    path = directory / f"{row_count}-{feature_count}-{station_count}.csv"
    writer_process = multiprocessing.Process(
        target=write_simulated_table, args=(path, row_count, feature_count, station_count)
    )
    writer_process.start()
    writer_process.join()
    return path


def format_status(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def sum_file_megabytes(directory: Path, pattern: str = "*") -> float:
    return sum(path.stat().st_size for path in directory.glob(pattern)) / 1e6


def benchmark_studies(directory: Path, max_row_count: int) -> Iterator[list[str]]:
    for row_count, feature_count, options, seconds, megabytes in STUDIES:
        if row_count > max_row_count:
            continue
        output_directory = directory / "study"
        usage = measure_command(
            "study",
            get_table_path(directory, row_count, feature_count),
            "--target",
            "COD",
            *options,
            "-o",
            output_directory,
        )
        yield [
            f"{row_count:,} x {feature_count}, {'three classes' if options else 'a number'}",
            f"{usage.seconds:.1f}",
            f"{usage.megabytes:.0f}",
            f"{sum_file_megabytes(output_directory):.0f}",
            f"{seconds} s, {megabytes} MB",
            format_status(usage.seconds < seconds and usage.megabytes < megabytes),
        ]


def benchmark_grouped_studies(
    directory: Path, station_counts: Sequence[int]
) -> Iterator[list[str]]:
    previous: list[float] = []
    for station_count in station_counts:
        output_directory, data = (
            directory / "by",
            get_table_path(directory, 60 * station_count, 12, station_count),
        )
        usage = measure_command(
            "study", data, "--target", "COD", "--by", "station", "-o", output_directory
        )
        current = [
            usage.seconds,
            usage.megabytes,
            sum_file_megabytes(output_directory, "report.html"),
            sum_file_megabytes(output_directory),
        ]
        growth = max(new / old for new, old in zip(current, previous or current, strict=True))
        growth_cells = (
            [f"{growth:.1f}", format_status(growth < MAX_GROWTH_RATIO)] if previous else ["", ""]
        )
        yield [f"{station_count:,}", *(f"{value:.1f}" for value in current), *growth_cells]
        previous = current


def benchmark_commands(directory: Path, sizes: Sequence[int]) -> Iterator[list[str]]:
    model, output_path = directory / "model", directory / "out.csv"
    measure_command("study", get_table_path(directory, 1000), "--target", "COD", "-o", model)

    def measure_figures(data: Path) -> ResourceUsage:
        study_directory = directory / f"figures-{data.stem}"
        measure_command(
            "study",
            data,
            "--target",
            "COD",
            "--models",
            "lightgbm",
            "--cv",
            "2",
            "-o",
            study_directory,
        )
        return measure_command("figures", study_directory, "--format", "svg")

    measurements: dict[str, Callable[[Path], ResourceUsage]] = {
        "inspect": partial(measure_command, "inspect"),
        "tidy": partial(measure_command, "tidy", "-o", output_path),
        "explore": partial(measure_command, "explore", "-o", directory / "explored"),
        "index": partial(
            measure_command, "index", "--index", "iqa", "--reweight", "-o", output_path
        ),
        "predict": partial(measure_command, "predict", "-o", output_path, model),
        "explain": partial(measure_command, "explain", "-o", output_path, model),
    }
    if (ROOT / "build/bin/thalweg-render").exists():
        measurements["figures"] = measure_figures
    for name, measure in measurements.items():
        # Per row, SHAP values cost hundreds of times as much as any other command.
        row_divisor, label = (100, f"{name}, on 1% of the rows") if name == "explain" else (1, name)
        seconds = [
            measure(get_table_path(directory, row_count // row_divisor)).seconds
            for row_count in sizes
        ]
        growth = seconds[-1] / seconds[-2]
        cells = [f"{elapsed:.3f}" for elapsed in seconds]
        yield [label, *cells, f"{growth:.1f}", format_status(growth < MAX_GROWTH_RATIO)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--largest", type=int, default=1_000_000, help="rows; at least 30000")
    max_row_count = max(parser.parse_args().largest, 30_000)
    print_heading(str(__doc__), ())
    startup_seconds = measure_median_seconds(partial(run_thalweg, "--version"), 21)
    print(f"Starting takes {1000 * startup_seconds:.1f} ms.\n")
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        sizes = [row_count for row_count in (2000, 20_000, 200_000) if row_count <= max_row_count]
        header = ["Command", *(f"{row_count:,} rows, s" for row_count in sizes), "Growth", "Target"]
        print_table(header, benchmark_commands(directory, sizes))
        station_counts = [
            station_count
            for station_count in (10, 100, 1000)
            if 60 * station_count <= max_row_count
        ]
        header = ["Stations of 60 rows", "Seconds", "Memory, MB", "Report, MB", "Files, MB"]
        print_table(
            [*header, "Most growth", "Target"], benchmark_grouped_studies(directory, station_counts)
        )
        header = ["Default study", "Seconds", "Memory, MB", "Files, MB", "Limits", "Target"]
        print_table(header, benchmark_studies(directory, max_row_count))


if __name__ == "__main__":
    main()
