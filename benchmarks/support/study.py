"""Runs Thalweg for a comparison of learners."""

import csv
from collections.abc import Iterable
from pathlib import Path

from support.harness import CORE_COUNT, run_thalweg

TRAIN_FRACTION = 0.7


def run_study(
    data: Path, target: str, models: Iterable[str], output_directory: Path, *options: str
) -> None:
    """Runs a study on all features without cross-validation, to match the reference libraries."""
    design_arguments = ["--inputs", "all", "--split", f"time:{TRAIN_FRACTION}", "--cv", "0"]
    data_arguments = [str(data), "--target", target, "--models", ",".join(models)]
    run_thalweg(
        "study",
        *data_arguments,
        *design_arguments,
        *options,
        "--threads",
        str(CORE_COUNT),
        "--out",
        output_directory,
    )


def read_min_test_rmse(output_directory: Path) -> dict[str, float]:
    """Returns each learner's test RMSE on its best feature set, from a study's output."""
    min_rmse: dict[str, float] = {}
    with (output_directory / "metrics.csv").open(newline="") as file:
        for row in csv.DictReader(file):
            if (row["part"], row["metric"], row["station"]) == ("test", "rmse", ""):
                rmse = float(row["value"])
                min_rmse[row["model"]] = min(rmse, min_rmse.get(row["model"], rmse))
    return min_rmse
