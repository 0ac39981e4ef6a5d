"""Compares the test error and run time of the default study with AutoGluon's.

The earliest 70% of each task's rows are the training set. AutoGluon uses its default preset, with
tree models but no neural networks, and like Thalweg's models does not receive the date. Its time
covers fitting and predicting in a warm process; Thalweg's covers the whole command and its report.
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from autogluon.tabular import TabularPredictor
from support.defaults import find_tasks, parse_target_name, run_default_study
from support.harness import CORE_COUNT, print_heading, print_table
from support.task import read_task


def run_autogluon(
    path: Path, output_directory: Path, preset: str, time_limit_seconds: int
) -> tuple[float, float]:
    """Returns AutoGluon's test RMSE and elapsed seconds on the task at `path`."""
    target = parse_target_name(path)
    task = read_task(path, target)
    train = task.train_features.assign(**{target: task.train_target}).reset_index(drop=True)
    start = time.perf_counter()
    predictor = TabularPredictor(
        target, problem_type="regression", path=str(output_directory), verbosity=0
    )
    predictor.fit(
        train,
        presets=preset,
        time_limit=time_limit_seconds,
        num_cpus=CORE_COUNT,
        excluded_model_types=["NN_TORCH", "FASTAI"],
    )
    predicted = predictor.predict(task.test_features.reset_index(drop=True)).to_numpy()
    rmse = float(np.sqrt(np.mean((predicted - task.test_target.to_numpy()) ** 2)))
    return rmse, time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=Path, help="the folder of tasks; default: simulated ones")
    parser.add_argument("--preset", default="medium_quality", help="AutoGluon's")
    parser.add_argument("--seconds", type=int, default=120, help="AutoGluon's limit for a task")
    options = parser.parse_args()
    print_heading(f"{__doc__}\nPreset: {options.preset}", ["autogluon.tabular"])
    rows = []
    with tempfile.TemporaryDirectory() as name:
        for task in find_tasks(options.tasks, Path(name)):
            thalweg_result = run_default_study(task, Path(name) / "study")
            rmse, seconds = run_autogluon(
                task, Path(name) / task.stem, options.preset, options.seconds
            )
            rows.append(
                (task.stem, [thalweg_result.scores["rmse"] / rmse, thalweg_result.seconds, seconds])
            )
    columns = zip(*(numbers for _, numbers in rows), strict=True)
    rows.append(("Geometric mean", [statistics.geometric_mean(column) for column in columns]))
    print_table(
        ["Task", "RMSE / AutoGluon's", "Thalweg, s", "AutoGluon, s"],
        [[name, *(f"{x:.3f}" for x in row)] for name, row in rows],
    )


if __name__ == "__main__":
    main()
