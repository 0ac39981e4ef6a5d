"""Times the COD study: six learners on nested feature sets, then SHAP on each learner's best set.

Python is timed on two warm worker processes, so its start-up and imports are not counted. It
predicts and scores both partitions, but writes nothing, and skips AdaBoost's SHAP values, which
shap's TreeExplainer does not support. Thalweg is timed as a whole command, report included.
"""

import argparse
import tempfile
from concurrent.futures import Executor
from pathlib import Path

from support.harness import (
    CORE_COUNT,
    ROOT,
    measure_median_seconds,
    print_heading,
    print_table,
    print_times,
)
from support.reference_models import (
    PACKAGES,
    ReferenceFit,
    compute_shap_values,
    create_worker_pool,
    fit_reference,
)
from support.study import read_min_test_rmse, run_study
from support.task import Task, read_task

# Slowest first, to balance the load of the two workers.
LEARNERS = ("ngboost", "catboost", "histgbrt", "adaboost", "xgboost", "lightgbm")
THALWEG_REPEAT_COUNT = 15


def explain_fit(learner: str, best: ReferenceFit) -> None:
    compute_shap_values(learner, best.model, best.task.test_features.to_numpy())


def warm_up(task: Task) -> None:
    for learner in LEARNERS:
        explain_fit(learner, fit_reference(learner, task))


def run_python_study(pool: Executor, feature_set_tasks: list[Task]) -> dict[str, float]:
    """Runs the study and returns each learner's minimum test RMSE."""
    fits = {
        learner: [pool.submit(fit_reference, learner, task) for task in feature_set_tasks]
        for learner in LEARNERS
    }
    min_rmse, explanations = {}, []
    for learner, futures in fits.items():
        best = min(
            (future.result() for future in futures), key=lambda result: result.test_scores["rmse"]
        )
        min_rmse[learner] = best.test_scores["rmse"]
        explanations.append(pool.submit(explain_fit, learner, best))
    for explanation in explanations:
        explanation.result()
    return min_rmse


def time_python(options: argparse.Namespace) -> tuple[float, dict[str, float]]:
    task = read_task(options.data, options.target)
    drop_order = options.drop_order.split(",")
    feature_set_tasks = [
        task.drop_features(drop_order[:dropped_count])
        for dropped_count in range(len(drop_order) + 1)
    ]
    min_rmse: dict[str, float] = {}
    with create_worker_pool() as pool:
        list(pool.map(warm_up, [feature_set_tasks[-1]] * CORE_COUNT))
        seconds = measure_median_seconds(
            lambda: min_rmse.update(run_python_study(pool, feature_set_tasks)), options.repeats
        )
    return seconds, min_rmse


def time_thalweg(options: argparse.Namespace) -> tuple[float, dict[str, float]]:
    with tempfile.TemporaryDirectory() as directory:
        study = (options.data, options.target, LEARNERS, Path(directory))
        seconds = measure_median_seconds(
            lambda: run_study(*study, "--drop-order", options.drop_order), THALWEG_REPEAT_COUNT
        )
        return seconds, read_min_test_rmse(Path(directory))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=ROOT / "examples/cod_simulated.csv")
    parser.add_argument("--target", default="COD")
    parser.add_argument("--drop-order", default="pH,DO,Tw,DIS,TP,BOD5,SS,TN")
    parser.add_argument("--repeats", type=int, default=3, help="of Python's study")
    options = parser.parse_args()

    fit_count = len(LEARNERS) * (options.drop_order.count(",") + 2)
    print_heading(f"{__doc__}\nData: {options.data.name}, {fit_count} fits", [*PACKAGES, "shap"])
    thalweg_seconds, thalweg_rmse = time_thalweg(options)
    python_seconds, python_rmse = time_python(options)
    print_table(
        ["Least test RMSE", "Python", "Thalweg"],
        [
            [learner, f"{python_rmse[learner]:.4g}", f"{thalweg_rmse[learner]:.4g}"]
            for learner in LEARNERS
        ],
    )
    print_times(python_seconds, thalweg_seconds)


if __name__ == "__main__":
    main()
