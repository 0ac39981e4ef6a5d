"""Times one study design in Thalweg and in Python, and prints their errors and times."""

import csv
import math
import tempfile
import time
from pathlib import Path

from support.design import StudyDesign
from support.harness import (
    CORE_COUNT,
    measure_median_seconds,
    print_heading,
    print_table,
    print_times,
    run_thalweg,
)
from support.nested import run_python_study
from support.reference_models import REFERENCE_REGRESSORS, compute_shap_values, create_worker_pool

THALWEG_REPEAT_COUNT = 3
REFERENCE_PACKAGES = ("scikit-learn", "lightgbm", "xgboost-cpu", "shap")
METHODOLOGY = """\
Python runs once, on two warm worker processes, so its start-up and imports are not counted. It
writes nothing, and has no baselines, intervals, bootstrap, refits to fewer inputs or final refit.
Thalweg is timed as a whole command that does all of those: the median of three runs.
Each side draws its own random splits, so only under a split by time do they test the same rows."""

RmseByModel = dict[tuple[str, str, str], float]


def warm_up(learners: list[str]) -> None:
    features, target = [[row, row % 7] for row in range(50)], list(range(50))
    for learner in learners:
        compute_shap_values(
            learner, REFERENCE_REGRESSORS[learner]().fit(features, target), features
        )


def time_python(design: StudyDesign) -> tuple[float, RmseByModel]:
    with create_worker_pool() as pool:
        list(pool.map(warm_up, [list(design.grids)] * CORE_COUNT))
        start = time.perf_counter()
        errors = run_python_study(pool, design)
        return time.perf_counter() - start, errors


def read_test_rmse(output_directory: Path) -> RmseByModel:
    squared_errors: dict[tuple[str, str, str], list[float]] = {}
    with (output_directory / "predictions.csv").open(newline="") as file:
        for row in csv.DictReader(file):
            if row["part"] == "test":
                squared_error = (float(row["predicted"]) - float(row["observed"])) ** 2
                squared_errors.setdefault((row["target"], row["split"], row["model"]), []).append(
                    squared_error
                )
    return {key: math.sqrt(sum(values) / len(values)) for key, values in squared_errors.items()}


def time_thalweg(design: StudyDesign) -> tuple[float, RmseByModel]:
    with tempfile.TemporaryDirectory() as output_directory:
        command = [
            "study",
            str(design.data),
            *design.build_flags(),
            f"--threads={CORE_COUNT}",
            "--out",
            output_directory,
        ]
        seconds = measure_median_seconds(lambda: run_thalweg(*command), THALWEG_REPEAT_COUNT)
        return seconds, read_test_rmse(Path(output_directory))


def compare_study(design: StudyDesign, description: str | None) -> None:
    command = " ".join(["thalweg study", design.data.name, *design.build_flags()])
    print_heading(f"{description}\n{METHODOLOGY}\n\n{command}\n", REFERENCE_PACKAGES)
    thalweg_seconds, thalweg_rmse = time_thalweg(design)
    python_seconds, python_rmse = time_python(design)
    print_table(
        ["Test RMSE", "Python", "Thalweg"],
        [
            [", ".join(key), f"{python_rmse[key]:.4g}", f"{thalweg_rmse[key]:.4g}"]
            for key in python_rmse
        ],
    )
    print_times(python_seconds, thalweg_seconds)
