"""Times the arsenic study of examples/arsenic.toml: seven classifiers, tuned in nested folds.

Each learner's grid is searched by log loss on the folds of the training set, and again on three
folds inside each of those. Python fits every candidate, through GridSearchCV; Thalweg scores all
the tree counts of a candidate from one fit. Each tuned learner is then scored on the test rows,
its features are permuted, and the training rows get SHAP values. shap's TreeExplainer rejects
AdaBoost, and GBM with three classes, so Python explains only the other five.

Python runs once, on two warm worker processes, so its start-up and imports are not counted. It
writes nothing, and has no baselines, calibration, interaction values, bootstrap or final refit.
Thalweg is timed as a whole command that does all of those: the median of three runs.
Each side draws its own split, so their scores differ by chance.
"""

import argparse
import tempfile
import time
import tomllib
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split
from support.classifiers import Dataset, run_python_study, warm_up
from support.design import to_list
from support.harness import (
    CORE_COUNT,
    ROOT,
    measure_median_seconds,
    print_heading,
    print_table,
    print_times,
    run_thalweg,
)
from support.reference_models import PACKAGES, create_worker_pool
from support.study_comparison import THALWEG_REPEAT_COUNT
from support.task import parse_number, strip_units

EXAMPLE = ROOT / "examples" / "arsenic.toml"


def read_train_test(study: dict[str, Any]) -> tuple[Dataset, Dataset]:
    table = strip_units(pd.read_csv(EXAMPLE.parent / study["data"]))
    features = table[study["inputs"]].to_numpy(float)
    labels = np.digitize(table[study["target"]].map(parse_number), study["classes"], right=True)
    train_fraction = float(study["split"][0].split(":")[1])
    split_indices = train_test_split(
        np.arange(len(table)), train_size=train_fraction, stratify=labels, random_state=0
    )
    train, test = (Dataset(features[indices], labels[indices]) for indices in split_indices)
    return train, test


def time_python(
    study: dict[str, Any], learners: list[str], fold_count: int
) -> tuple[float, dict[str, float]]:
    grids = {
        learner: {name: to_list(value) for name, value in study["set"][learner].items()}
        for learner in learners
    }
    with create_worker_pool() as pool:
        list(pool.map(warm_up, [learners] * CORE_COUNT))
        start = time.perf_counter()
        aucs = run_python_study(pool, grids, *read_train_test(study), fold_count)
        return time.perf_counter() - start, aucs


def time_thalweg(fold_count: int) -> tuple[float, dict[str, float]]:
    with tempfile.TemporaryDirectory() as output_directory:
        command = [
            "study",
            str(EXAMPLE),
            f"--cv={fold_count}",
            f"--threads={CORE_COUNT}",
            "--out",
            output_directory,
        ]
        seconds = measure_median_seconds(lambda: run_thalweg(*command), THALWEG_REPEAT_COUNT)
        scores = pd.read_csv(Path(output_directory) / "metrics.csv").query(
            "part == 'test' and metric == 'auc'"
        )
        return seconds, dict(zip(scores["model"], scores["value"], strict=True))


def main() -> None:
    study = tomllib.loads(EXAMPLE.read_text())
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cv", type=int, default=study["cv"])
    fold_count = parser.parse_args().cv
    print_heading(
        f"{__doc__}\nthalweg study examples/arsenic.toml --cv={fold_count}\n", (*PACKAGES, "shap")
    )
    thalweg_seconds, thalweg_aucs = time_thalweg(fold_count)
    python_seconds, python_aucs = time_python(study, study["models"], fold_count)
    print_table(
        ["Test AUC", "Python", "Thalweg"],
        [
            [learner, f"{auc:.3f}", f"{thalweg_aucs[learner]:.3f}"]
            for learner, auc in python_aucs.items()
        ],
    )
    print_times(python_seconds, thalweg_seconds)


if __name__ == "__main__":
    main()
