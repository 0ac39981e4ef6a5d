"""Scores the default study on incomplete data.

Missing input: a task's most important input is blanked in its test rows, and the test RMSE is
compared with that of a study which ignores that input.

Gap in the record: a task's target is blanked from 12% to 24% of the way through its rows, which is
four early years of a 35-year record. `predict` then estimates those rows.
"""

import argparse
import json
import math
import statistics
import tempfile
from pathlib import Path

import pandas as pd
from support.defaults import find_tasks, parse_target_name, run_default_study
from support.harness import print_heading, print_table, run_thalweg
from support.study import TRAIN_FRACTION
from support.task import parse_number

GAP_FRACTIONS = (0.12, 0.24)
TABLE_HEADER = ["Task", "Missing input: RMSE ratio", "Coverage", "Gap: coverage"]


def find_most_important_feature(study_directory: Path) -> str:
    with (study_directory / "model.thalweg").open("rb") as file:
        file.readline()
        model = json.loads(file.readline())["models"][0]
    importances = model["importances"]
    return str(model["inputs"][importances.index(max(importances))]["header"])


def score_task(path: Path, scratch_directory: Path) -> list[float]:
    output_directory, modified_path = (
        scratch_directory / "study",
        scratch_directory / "changed" / path.name,
    )
    modified_path.parent.mkdir(exist_ok=True)
    table = pd.read_csv(path, dtype=str)

    def run_study(modified_table: pd.DataFrame) -> dict[str, float]:
        modified_table.to_csv(modified_path, index=False)
        return run_default_study(modified_path, output_directory).scores

    run_study(table)
    header = find_most_important_feature(output_directory)
    dates = table.iloc[:, 0]
    is_test = dates >= dates[math.floor(TRAIN_FRACTION * len(table))]
    blanked = run_study(table.assign(**{header: table[header].mask(is_test)}))
    reduced = run_study(table.drop(columns=header))

    target = next(name for name in table if name.split(" (")[0] == parse_target_name(path))
    begin, end = (math.floor(fraction * len(table)) for fraction in GAP_FRACTIONS)
    is_gap = table.index.isin(range(begin, end)) & table[target].notna()
    run_study(table.assign(**{target: table[target].mask(is_gap)}))
    run_thalweg(
        "predict", output_directory, modified_path, "-o", scratch_directory / "estimates.csv"
    )
    predictions = pd.read_csv(scratch_directory / "estimates.csv")[is_gap]
    is_covered = (
        table[target][is_gap].map(parse_number).between(predictions.lower, predictions.upper)
    )
    return [blanked["rmse"] / reduced["rmse"], blanked["coverage"], float(is_covered.mean())]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=Path, help="a directory of tasks; default: simulated ones")
    directory = parser.parse_args().tasks
    print_heading(str(__doc__), ())
    with tempfile.TemporaryDirectory() as name:
        rows = {
            task.stem: score_task(task, Path(name)) for task in find_tasks(directory, Path(name))
        }
    ratios, coverages, gap_coverages = zip(*rows.values(), strict=True)
    rows["Mean; of ratios, geometric"] = [
        statistics.geometric_mean(ratios),
        statistics.fmean(coverages),
        statistics.fmean(gap_coverages),
    ]
    rows["Worst"] = [max(ratios), min(coverages), min(gap_coverages)]
    print_table(TABLE_HEADER, [[task, *(f"{x:.3f}" for x in row)] for task, row in rows.items()])


if __name__ == "__main__":
    main()
