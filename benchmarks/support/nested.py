"""Feature selection and tuning inside every fold, in scikit-learn, XGBoost and LightGBM."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from sklearn import feature_selection as selection
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, ParameterGrid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.tree import DecisionTreeRegressor

from support.design import StudyDesign
from support.partition import Partition, split_train_test
from support.reference_models import REFERENCE_REGRESSORS, compute_scores, compute_shap_values

INNER_FOLD_COUNT = 3


@dataclass(frozen=True)
class FitResult:
    model: Any
    holdout_features: Any  # After preprocessing and feature selection.
    predicted: Any
    train_scores: dict[str, float]


FitResults = dict[tuple[str, str], FitResult]  # By learner and selector.


def create_selector(name: str, feature_count: int) -> Any:
    if name == "rfe":
        return selection.RFE(
            REFERENCE_REGRESSORS["random_forest"](random_state=0),
            n_features_to_select=feature_count,
        )
    mutual_information = partial(selection.mutual_info_regression, random_state=0)
    score = {"f_statistic": selection.f_regression, "mutual_information": mutual_information}[name]
    return selection.SelectKBest(score, k=feature_count)


def tune_model(
    learner: str, design: StudyDesign, features: Any, target: Any, folds: list[Any]
) -> Any:
    model, grid = REFERENCE_REGRESSORS[learner](random_state=0), dict(design.grids[learner])
    if learner == "adaboost" and "max_depth" in grid:
        depths = [None if depth == "none" else depth for depth in grid.pop("max_depth")]
        grid["estimator"] = [DecisionTreeRegressor(max_depth=depth) for depth in depths]
    candidates = ParameterGrid(grid)
    if len(candidates) == 1:
        return model.set_params(**candidates[0]).fit(features, target)
    search = GridSearchCV(model, grid, scoring="neg_mean_squared_error", cv=folds)
    return search.fit(features, target).best_estimator_


def fit_candidates(
    design: StudyDesign, data_split: Partition, tuning_fold_count: int
) -> FitResults:
    """Fits every learner with every selector. Each selector runs once, shared by the learners."""
    steps = [SimpleImputer(), *([MinMaxScaler()] if design.scale == "minmax" else [])]
    preprocessor = make_pipeline(*steps).fit(data_split.train_features)
    transformed = [
        preprocessor.transform(rows)
        for rows in (data_split.train_features, data_split.holdout_features)
    ]
    target, folds, results = (
        data_split.train_target,
        data_split.get_fold_indices(tuning_fold_count),
        {},
    )
    for name in design.selectors or [""]:
        train, holdout = transformed
        if name:
            train, holdout = map(
                create_selector(name, design.selected_feature_count).fit(train, target).transform,
                transformed,
            )
        for learner in design.grids:
            model = tune_model(learner, design, train, target, folds)
            train_scores = compute_scores(target, model.predict(train))
            results[learner, name] = FitResult(model, holdout, model.predict(holdout), train_scores)
    return results


def compute_fold_errors(design: StudyDesign, fold: Partition) -> dict[tuple[str, str], float]:
    """Returns the sum of squared holdout errors on `fold`, by learner and selector."""
    results = fit_candidates(design, fold, INNER_FOLD_COUNT)
    return {
        key: np.sum((result.predicted - fold.holdout_target) ** 2)
        for key, result in results.items()
    }


def run_python_study(pool: Executor, design: StudyDesign) -> dict[tuple[str, str, str], float]:
    """Returns the test RMSE by target, split and learner, with the selector chosen by CV."""
    submitted = []
    for target, split in product(design.targets, design.splits):
        outer_split = split_train_test(design, target, split)
        outer_future = pool.submit(fit_candidates, design, outer_split, design.fold_count)
        fold_futures = [
            pool.submit(compute_fold_errors, design, fold)
            for fold in outer_split.split_into_folds(design.fold_count)
        ]
        submitted.append((target, split, outer_split, outer_future, fold_futures))
    errors, explanations = {}, []
    for (target, split, outer_split, outer_future, fold_futures), learner in product(
        submitted, design.grids
    ):
        keys = [key for key in outer_future.result() if key[0] == learner]
        _, best_key = min((sum(fold.result()[key] for fold in fold_futures), key) for key in keys)
        best = outer_future.result()[best_key]
        errors[target, split, learner] = compute_scores(outer_split.holdout_target, best.predicted)[
            "rmse"
        ]
        explanations.append(
            pool.submit(compute_shap_values, learner, best.model, best.holdout_features)
        )
    for explanation in explanations:
        explanation.result()
    return errors
