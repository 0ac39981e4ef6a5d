"""Compares the default study with default CatBoost's error and NGBoost's intervals and time.

The earliest 70% of each task's rows are the training set. Thalweg's time covers the whole command,
including cross-validation, SHAP and the report; NGBoost's covers one fit in a warm process.
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from support.defaults import find_tasks, parse_target_name, run_default_study
from support.harness import print_heading, print_table
from support.reference_models import fit_reference, use_one_thread
from support.task import read_task

INTERVAL_LEVEL = 0.9
TABLE_HEADER = ["RMSE / CatBoost's", "Coverage", "NGBoost's", "Interval score / its", "Time / its"]


def compare_task(path: Path, output_directory: Path) -> tuple[str, list[float]]:
    thalweg_result, task = (
        run_default_study(path, output_directory),
        read_task(path, parse_target_name(path)),
    )
    start = time.perf_counter()
    ngboost = fit_reference("ngboost", task)
    seconds = time.perf_counter() - start
    lower, upper = ngboost.model.pred_dist(ngboost.task.test_features.to_numpy()).dist.interval(
        INTERVAL_LEVEL
    )
    observed = task.test_target.to_numpy()
    miss_distances = np.maximum(np.maximum(lower - observed, observed - upper), 0)
    return f"{path.stem}: {thalweg_result.model}", [
        thalweg_result.scores["rmse"] / fit_reference("catboost", task).test_scores["rmse"],
        thalweg_result.scores["coverage"],
        np.mean(miss_distances == 0),
        thalweg_result.scores["interval_score"]
        / np.mean(upper - lower + 2 / (1 - INTERVAL_LEVEL) * miss_distances),
        thalweg_result.seconds / seconds,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=Path, help="the folder of tasks; default: simulated ones")
    directory = parser.parse_args().tasks
    print_heading(str(__doc__), ("catboost", "ngboost"))
    use_one_thread()
    with tempfile.TemporaryDirectory() as name:
        rows = [
            compare_task(task, Path(name) / "study") for task in find_tasks(directory, Path(name))
        ]
    columns = zip(TABLE_HEADER, zip(*(numbers for _, numbers in rows), strict=True), strict=True)
    means = [
        (statistics.geometric_mean if "/" in title else statistics.fmean)(column)
        for title, column in columns
    ]
    rows.append(("Mean; of ratios, geometric", means))
    print_table(["Task", *TABLE_HEADER], [[name, *(f"{x:.3f}" for x in row)] for name, row in rows])


if __name__ == "__main__":
    main()
