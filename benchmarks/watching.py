"""Times `thalweg watch` on a simulated logger file, and measures its memory as rows accumulate.

The logger has five sensors, one reading per minute and one lab result per day. Each model comes
from a study of the first 100 days, with default options except those shown.
"""

import argparse
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from support.harness import CORE_COUNT, ROOT, print_heading, print_table, run_thalweg

PROGRAM = ROOT / "build/bin/thalweg"
MINUTES_PER_DAY = 1440
TRAINING_DAYS = 100
SENSORS = {"pH": 7, "Turbidity (NTU)": 20, "SC (µS/cm)": 400, "Tw (°C)": 14, "DO (mg/L)": 9}
STUDIES = [[], ["--lags", "1h", "--windows", "1d", "--ignore", "COD"]]
LATENCY_ROW_COUNT = 500


def simulate_logger(row_count: int) -> pd.DataFrame:
    generator = np.random.default_rng(0)
    minutes = np.arange(row_count)
    table = pd.DataFrame({"time": pd.date_range("2020-01-01", periods=row_count, freq="min")})
    for sensor_index, (header, level) in enumerate(SENSORS.items()):
        variation = np.sin(minutes / (900 + 700 * sensor_index)) + generator.normal(
            0, 0.3, row_count
        )
        table[header] = (level * (1 + variation / 10)).round(3)
    cod = (
        table["Turbidity (NTU)"] / 2 + 90 / table["DO (mg/L)"] + generator.normal(0, 0.3, row_count)
    )
    table["COD (mg/L)"] = cod.round(1).where(minutes % MINUTES_PER_DAY == 0)
    return table


def measure_throughput(model_directory: Path, feed_path: Path, row_count: int) -> list[str]:
    """Returns rows per second, and the peak memory after 20% and 100% of `row_count` rows."""
    command = [
        str(PROGRAM),
        "watch",
        str(model_directory),
        str(feed_path),
        "--threads",
        str(CORE_COUNT),
    ]
    start, line_count, peaks = time.perf_counter(), -1, []
    with subprocess.Popen(command, 0, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as watch:
        assert watch.stdout is not None
        for target_line_count in (row_count // 5, row_count):
            while line_count < target_line_count:
                block = watch.stdout.read(1 << 20)
                assert block, "The watch ended."
                line_count += block.count(b"\n")
            status = Path(f"/proc/{watch.pid}/status").read_text()
            peaks.append(int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024)
        seconds = time.perf_counter() - start
        watch.terminate()
    return [f"{row_count / seconds:,.0f}", *(f"{peak:.1f}" for peak in peaks)]


def measure_latency(model_directory: Path, feed_path: Path) -> str:
    """Returns the median per-row latency in ms through a pipe, after two days of history."""
    command = [str(PROGRAM), "watch", str(model_directory)]
    pipe, latencies = subprocess.PIPE, []
    with (
        feed_path.open("rb") as file,
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as watch,
    ):
        assert watch.stdin is not None
        assert watch.stdout is not None
        watch.stdin.write(file.readline())
        for row in range(2 * MINUTES_PER_DAY + LATENCY_ROW_COUNT):
            start = time.perf_counter()
            watch.stdin.write(file.readline())
            watch.stdin.flush()
            for _ in range(2 if row == 0 else 1):
                watch.stdout.readline()
            latencies.append(time.perf_counter() - start)
    return f"{1000 * statistics.median(latencies[-LATENCY_ROW_COUNT:]):.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--feed-rows", type=int, default=1_000_000)
    row_count = parser.parse_known_args()[0].feed_rows
    print_heading(f"Watching {row_count:,} rows", [])
    results = []
    with tempfile.TemporaryDirectory() as directory:
        feed_path, training_path, model_directory = (
            Path(directory, name) for name in ("feed.csv", "past.csv", "model")
        )
        simulate_logger(row_count).to_csv(feed_path, index=False)
        simulate_logger(TRAINING_DAYS * MINUTES_PER_DAY).to_csv(training_path, index=False)
        for options in STUDIES:
            run_thalweg(
                "study", training_path, "--target", "COD", *options, "--out", model_directory
            )
            title = " ".join(options) or "None"
            results.append(
                [
                    title,
                    *measure_throughput(model_directory, feed_path, row_count),
                    measure_latency(model_directory, feed_path),
                ]
            )
    peaks = [f"MB at {row_count // 5:,}", f"MB at {row_count:,}"]
    print_table(["Options", "Rows a second", *peaks, "One row (ms)"], results)


if __name__ == "__main__":
    main()
