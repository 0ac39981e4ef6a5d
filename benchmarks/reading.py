"""Times the reading of a large CSV file and a large workbook, both simulated.

Thalweg is timed as a whole `inspect --json`, which also recognises, checks and summarises every
column. Python is timed warm, without its start-up and imports. pandas leaves each column that has a
non-detect as text, and openpyxl only returns the raw cells, so both do less work.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
from support.harness import (
    CORE_COUNT,
    measure_median_seconds,
    print_heading,
    print_table,
    run_thalweg,
)

PARAMETER_COUNT = 18
CENSORED_COLUMN_COUNT = 3
DETECTION_LIMIT = 0.5
BYTES_PER_ROW = 129
THALWEG_REPEAT_COUNT = 7


def simulate_table(row_count: int, censored_column_count: int) -> pd.DataFrame:
    generator = np.random.default_rng(0)
    table = pd.DataFrame({"date": pd.date_range("2000-01-01", periods=row_count, freq="15min")})
    table["station"] = generator.choice([f"S{index}" for index in range(200)], row_count)
    for index in range(PARAMETER_COUNT):
        values = pd.Series(generator.lognormal(1, 1, row_count).round(3))
        if index < censored_column_count:
            values = values.astype(object).mask(values < DETECTION_LIMIT, f"<{DETECTION_LIMIT}")
        table[f"P{index} (µg/L)"] = values
    return table


def count_rows_with_pandas(path: Path) -> int:
    return len(pd.read_csv(path, parse_dates=["date"]))


def count_rows_with_openpyxl(path: Path) -> int:
    workbook = openpyxl.load_workbook(path, read_only=True, data_only=True)
    rows = list(workbook.worksheets[0].iter_rows(values_only=True))
    workbook.close()
    return len(rows) - 1


def compare_readers(
    title: str, path: Path, reference_reader: Callable[[Path], int], repeat_count: int
) -> list[str]:
    def count_rows_with_thalweg() -> int:
        return int(
            json.loads(run_thalweg("inspect", "--json", "--threads", str(CORE_COUNT), path))["rows"]
        )

    if count_rows_with_thalweg() != reference_reader(path):
        sys.exit(f"The two sides disagree on the number of rows in {title}.")
    python_seconds = measure_median_seconds(lambda: reference_reader(path), repeat_count)
    thalweg_seconds = measure_median_seconds(count_rows_with_thalweg, THALWEG_REPEAT_COUNT)
    size = f"{path.stat().st_size / 1e6:.0f}"
    return [
        title,
        size,
        f"{python_seconds:.2f}",
        f"{thalweg_seconds:.2f}",
        f"{python_seconds / thalweg_seconds:.1f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=100, help="the size of each CSV file")
    parser.add_argument("--workbook-rows", type=int, default=50_000)
    parser.add_argument("--repeats", type=int, default=3, help="of the Python side")
    options, _ = parser.parse_known_args()
    print_heading("Reading files", ["pandas", "openpyxl"])

    results = []
    with tempfile.TemporaryDirectory() as directory:
        csv_path, workbook_path = Path(directory, "samples.csv"), Path(directory, "samples.xlsx")
        for title, censored_count in (
            ("CSV with non-detects", CENSORED_COLUMN_COUNT),
            ("CSV without", 0),
        ):
            simulate_table(options.megabytes * 10**6 // BYTES_PER_ROW, censored_count).to_csv(
                csv_path, index=False
            )
            results.append(
                compare_readers(
                    f"{title}, against pandas", csv_path, count_rows_with_pandas, options.repeats
                )
            )
        simulate_table(options.workbook_rows, CENSORED_COLUMN_COUNT).to_excel(
            workbook_path, index=False
        )
        results.append(
            compare_readers(
                "xlsx, against openpyxl", workbook_path, count_rows_with_openpyxl, options.repeats
            )
        )
    print_table(["File", "MB", "Python (s)", "Thalweg (s)", "Times faster"], results)


if __name__ == "__main__":
    main()
