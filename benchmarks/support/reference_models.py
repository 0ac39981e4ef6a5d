"""The reference implementations of Thalweg's learners, with default settings, on one thread."""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from typing import Any

import numpy as np
import shap
from catboost import CatBoostRegressor
from lightgbm import LGBMRegressor
from ngboost import NGBRegressor
from sklearn import ensemble, tree
from threadpoolctl import threadpool_limits
from xgboost import XGBRegressor

from support.harness import CORE_COUNT
from support.task import Task

PACKAGES = ("scikit-learn", "catboost", "lightgbm", "ngboost", "xgboost-cpu")

REFERENCE_REGRESSORS: dict[str, Callable[..., Any]] = {
    "adaboost": ensemble.AdaBoostRegressor,
    "catboost": partial(CatBoostRegressor, thread_count=1, verbose=0, allow_writing_files=False),
    "histgbrt": ensemble.HistGradientBoostingRegressor,
    "lightgbm": partial(LGBMRegressor, n_jobs=1, verbose=-1),
    "ngboost": partial(NGBRegressor, verbose=False),
    "xgboost": partial(XGBRegressor, n_jobs=1),
    "gbm": ensemble.GradientBoostingRegressor,
    "random_forest": ensemble.RandomForestRegressor,
    "decision_tree": tree.DecisionTreeRegressor,
}
MAX_EXPLAINED_ROWS = 1000
LEARNERS_SUPPORTING_MISSING = {"catboost", "histgbrt", "lightgbm", "xgboost"}


@dataclass(frozen=True)
class ReferenceFit:
    model: Any
    task: Task  # After any imputation.
    train_scores: dict[str, float]
    test_scores: dict[str, float]


def compute_scores(observed: Any, predicted: Any) -> dict[str, float]:
    errors = predicted - observed
    return {
        "r": np.corrcoef(observed, predicted)[0, 1],
        "nse": 1 - np.mean(errors**2) / np.var(observed),
        "rmse": np.sqrt(np.mean(errors**2)),
        "mae": np.mean(np.abs(errors)),
        "pbias": 100 * errors.sum() / observed.sum(),
    }


def fit_reference(learner: str, task: Task, seed: int = 0) -> ReferenceFit:
    if learner not in LEARNERS_SUPPORTING_MISSING:
        task = task.impute_means()
    train, test = task.train_features.to_numpy(), task.test_features.to_numpy()
    model = REFERENCE_REGRESSORS[learner](random_state=seed).fit(
        train, task.train_target.to_numpy()
    )
    train_scores = compute_scores(task.train_target.to_numpy(), model.predict(train))
    return ReferenceFit(
        model, task, train_scores, compute_scores(task.test_target.to_numpy(), model.predict(test))
    )


def compute_shap_values(learner: str, model: Any, features: Any) -> None:
    if learner == "adaboost":  # TreeExplainer does not support AdaBoost.
        return
    output = 0 if learner == "ngboost" else "raw"  # NGBoost's first output is the mean.
    rows = np.asarray(features[:MAX_EXPLAINED_ROWS])
    shap.TreeExplainer(model, model_output=output).shap_values(rows)


def use_one_thread() -> None:
    threadpool_limits(1)


def create_worker_pool() -> ProcessPoolExecutor:
    # OpenMP's threads do not survive a fork.
    return ProcessPoolExecutor(CORE_COUNT, get_context("spawn"), initializer=use_one_thread)
