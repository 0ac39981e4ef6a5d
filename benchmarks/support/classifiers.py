"""A classification study in the reference libraries, with tuning inside every fold."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
import shap
from catboost import CatBoostClassifier
from lightgbm import LGBMClassifier
from ngboost import NGBClassifier
from ngboost.distns import k_categorical
from sklearn import ensemble, metrics
from sklearn.inspection import permutation_importance
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from xgboost import XGBClassifier

from support.nested import INNER_FOLD_COUNT

CLASS_COUNT = 3
CLASSIFIERS: dict[str, Callable[..., Any]] = {
    "adaboost": ensemble.AdaBoostClassifier,
    "catboost": partial(CatBoostClassifier, thread_count=1, verbose=0, allow_writing_files=False),
    "lightgbm": partial(LGBMClassifier, n_jobs=1, verbose=-1),
    "ngboost": partial(NGBClassifier, Dist=k_categorical(CLASS_COUNT), verbose=False),
    "xgboost": partial(XGBClassifier, n_jobs=1),
    "gbm": ensemble.GradientBoostingClassifier,
    "random_forest": ensemble.RandomForestClassifier,
}

Grid = dict[str, list[Any]]


@dataclass(frozen=True)
class Dataset:
    features: Any
    labels: Any

    def select_rows(self, row_indices: Any) -> Self:
        return type(self)(self.features[row_indices], self.labels[row_indices])

    def get_fold_indices(self, fold_count: int) -> list[tuple[Any, Any]]:
        splitter = StratifiedKFold(fold_count, shuffle=True, random_state=0)
        return list(splitter.split(self.features, self.labels))


def compute_log_likelihood(model: Any, features: Any, labels: Any) -> float:
    """Replaces the scorer "neg_log_loss", which rejects NGBoost as not being a classifier."""
    return -float(metrics.log_loss(labels, model.predict_proba(features)))


def tune_model(learner: str, grid: Grid, dataset: Dataset, fold_count: int) -> Any:
    model = CLASSIFIERS[learner](random_state=0)
    search = GridSearchCV(
        model,
        grid,
        scoring=compute_log_likelihood,
        cv=dataset.get_fold_indices(fold_count),
        error_score="raise",
    )
    return search.fit(dataset.features, dataset.labels).best_estimator_


def compute_shap_values(learner: str, model: Any, features: Any) -> None:
    if learner in ("adaboost", "gbm"):
        return
    # NGBoost has an output for each class but the first.
    for output in range(CLASS_COUNT - 1) if learner == "ngboost" else ["raw"]:
        shap.TreeExplainer(model, model_output=output).shap_values(features)


def score_fold(learner: str, grid: Grid, fold_train: Dataset, fold_holdout: Dataset) -> float:
    return compute_log_likelihood(
        tune_model(learner, grid, fold_train, INNER_FOLD_COUNT),
        fold_holdout.features,
        fold_holdout.labels,
    )


def compute_test_auc(
    learner: str, grid: Grid, train: Dataset, test: Dataset, fold_count: int
) -> float:
    model = tune_model(learner, grid, train, fold_count)
    permutation_importance(
        model, test.features, test.labels, scoring=compute_log_likelihood, n_repeats=1
    )
    compute_shap_values(learner, model, train.features)
    probabilities = model.predict_proba(test.features)
    return float(metrics.roc_auc_score(test.labels, probabilities, multi_class="ovr"))


def warm_up(learners: list[str]) -> None:
    features = np.random.default_rng(0).random((60, 2))
    for learner in learners:
        model = CLASSIFIERS[learner](n_estimators=2).fit(features, np.arange(60) % CLASS_COUNT)
        compute_shap_values(learner, model, features)


def run_python_study(
    pool: Executor, grids: dict[str, Grid], train: Dataset, test: Dataset, fold_count: int
) -> dict[str, float]:
    """Runs the study and returns each learner's test AUC."""
    aucs = {
        name: pool.submit(compute_test_auc, name, grid, train, test, fold_count)
        for name, grid in grids.items()
    }
    fold_scores = [
        pool.submit(
            score_fold, name, grid, train.select_rows(fold_train), train.select_rows(fold_holdout)
        )
        for name, grid in grids.items()
        for fold_train, fold_holdout in train.get_fold_indices(fold_count)
    ]
    for score in fold_scores:
        score.result()
    return {name: auc.result() for name, auc in aucs.items()}
