"""Compares each learner's test RMSE with its reference library's, over a directory of tasks.

A task is a CSV file named SOURCE_N_TARGET.csv, with an ISO date column and then numeric columns.
The earliest 70% of rows are the training set. Both sides use default settings. AdaBoost and the
single tree vary widely by seed, so their reference RMSE is a mean over 20 seeds. Without --tasks,
the tasks are five simulated tables.
"""

import argparse
import csv
import statistics
import tempfile
from pathlib import Path

from support.defaults import find_tasks, parse_target_name
from support.harness import print_heading, print_table
from support.reference_models import (
    PACKAGES,
    REFERENCE_REGRESSORS,
    create_worker_pool,
    fit_reference,
)
from support.study import read_min_test_rmse, run_study
from support.task import read_task

SEED_COUNTS = {"adaboost": 20, "decision_tree": 20}
RATIO_TOLERANCE = 0.001

RmseByLearner = dict[str, float]


def compute_reference_rmse(path: Path) -> RmseByLearner:
    task = read_task(path, parse_target_name(path))
    return {
        learner: statistics.fmean(
            fit_reference(learner, task, seed).test_scores["rmse"]
            for seed in range(SEED_COUNTS.get(learner, 1))
        )
        for learner in REFERENCE_REGRESSORS
    }


def collect_reference_rmse(tasks: list[Path], recorded_path: Path | None) -> list[RmseByLearner]:
    if recorded_path is None:
        with create_worker_pool() as pool:
            return list(pool.map(compute_reference_rmse, tasks))
    with recorded_path.open(newline="") as file:
        rows = {row["task"]: row for row in csv.DictReader(file)}
    return [
        {learner: float(rows[task.stem][learner]) for learner in REFERENCE_REGRESSORS}
        for task in tasks
    ]


def compute_thalweg_rmse(path: Path, output_directory: Path) -> RmseByLearner:
    run_study(path, parse_target_name(path), REFERENCE_REGRESSORS, output_directory)
    return read_min_test_rmse(output_directory)


def print_ratios(
    tasks: list[Path], thalweg_results: list[RmseByLearner], reference_results: list[RmseByLearner]
) -> None:
    ratios = [
        [thalweg_result[learner] / reference_result[learner] for learner in REFERENCE_REGRESSORS]
        for thalweg_result, reference_result in zip(thalweg_results, reference_results, strict=True)
    ]
    rows = [
        [task.stem, *(f"{ratio:.4f}" for ratio in row)]
        for task, row in zip(tasks, ratios, strict=True)
    ]
    columns = list(zip(*ratios, strict=True))
    means = [f"{statistics.geometric_mean(column):.4f}" for column in columns]
    within_tolerance = [
        f"{sum(abs(r - 1) <= RATIO_TOLERANCE for r in column)} of {len(tasks)}"
        for column in columns
    ]
    summary = [["Geometric mean", *means], [f"Within {RATIO_TOLERANCE:.1%}", *within_tolerance]]
    print_table(["Thalweg / original", *REFERENCE_REGRESSORS], [*rows, *summary])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=Path, help="the folder of tasks")
    parser.add_argument(
        "--originals", type=Path, help="recorded RMSEs: a column `task`, and one for each learner"
    )
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch_directory:
        tasks = find_tasks(options.tasks, Path(scratch_directory))
        source = f"read from {options.originals.name}" if options.originals else "run here"
        print_heading(f"{__doc__}\nOriginals: {source}", [] if options.originals else PACKAGES)
        thalweg_results = [
            compute_thalweg_rmse(task, Path(scratch_directory) / "study") for task in tasks
        ]
        print_ratios(tasks, thalweg_results, collect_reference_rmse(tasks, options.originals))


if __name__ == "__main__":
    main()
