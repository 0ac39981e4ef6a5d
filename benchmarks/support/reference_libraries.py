"""The reference libraries of the engine benchmark, each configured to match Thalweg's learner."""

import subprocess
import tempfile
from collections.abc import Callable
from typing import Any
from unittest import mock

import catboost
import lightgbm
import lleaves
import ngboost
import numpy as np
import shap
import xgboost
import ydf
from sklearn import ensemble
from woodelf import WoodelfExplainer

from support.harness import CORE_COUNT, ROOT
from support.tables import SimulatedTable
from support.timing import Settings

PACKAGES = (
    *("scikit-learn", "catboost", "lightgbm", "ngboost", "xgboost-cpu"),
    *("ydf", "lleaves", "shap", "woodelf-explainer"),
)
# Per learner: the iteration count parameter, the regressor class and the classifier class.
REFERENCE_LEARNERS: dict[str, tuple[str, Any, Any]] = {
    "lightgbm": ("n_estimators", lightgbm.LGBMRegressor, lightgbm.LGBMClassifier),
    "xgboost": ("n_estimators", xgboost.XGBRegressor, xgboost.XGBClassifier),
    "histgbrt": (
        "max_iter",
        ensemble.HistGradientBoostingRegressor,
        ensemble.HistGradientBoostingClassifier,
    ),
    "catboost": ("iterations", catboost.CatBoostRegressor, catboost.CatBoostClassifier),
    "gbm": (
        "n_estimators",
        ensemble.GradientBoostingRegressor,
        ensemble.GradientBoostingClassifier,
    ),
    "adaboost": ("n_estimators", ensemble.AdaBoostRegressor, ensemble.AdaBoostClassifier),
    "ngboost": ("n_estimators", ngboost.NGBRegressor, ngboost.NGBClassifier),
    "random_forest": (
        "n_estimators",
        ensemble.RandomForestRegressor,
        ensemble.RandomForestClassifier,
    ),
}
LEARNERS_SUPPORTING_MISSING = ("lightgbm", "xgboost", "histgbrt", "catboost")

PredictFunction = Callable[[Any], Any]


def get_reference_class(learner: str, table: SimulatedTable) -> Any:
    _, regressor_class, classifier_class = REFERENCE_LEARNERS[learner]
    return classifier_class if table.shape.class_count else regressor_class


def fit_reference(
    learner: str, table: SimulatedTable, settings: Settings, thread_count: int = CORE_COUNT
) -> Any:
    learner_options: dict[str, dict[str, Any]] = {
        "lightgbm": {"n_jobs": thread_count, "verbose": -1},
        "xgboost": {"n_jobs": thread_count, "enable_categorical": table.shape.has_categories},
        "catboost": {"thread_count": thread_count, "verbose": 0, "allow_writing_files": False},
        "ngboost": {"verbose": False},
        "random_forest": {"n_jobs": thread_count},
    }
    options = {**learner_options.get(learner, {}), **settings}
    if learner == "catboost" and table.shape.has_categories:
        options["cat_features"] = np.flatnonzero(table.category_counts).tolist()
    if learner == "ngboost" and table.shape.class_count:
        options["Dist"] = ngboost.distns.k_categorical(table.shape.class_count)
    return get_reference_class(learner, table)(random_state=0, **options).fit(*table.train)


def to_ydf_columns(features: Any) -> dict[str, Any]:
    """Converts `features` to contiguous float32 columns, YDF's fastest input format."""
    return {f"x{i}": np.ascontiguousarray(x, dtype=np.float32) for i, x in enumerate(features.T)}


def fit_ydf(table: SimulatedTable, columns: dict[str, Any], learner: Any, **options: Any) -> Any:
    task = ydf.Task.CLASSIFICATION if table.shape.class_count else ydf.Task.REGRESSION
    data = {**columns, "y": table.train[1]}
    return learner(label="y", task=task, num_threads=CORE_COUNT, **options).train(data, verbose=0)


def fit_ydf_forest(table: SimulatedTable, columns: dict[str, Any], settings: Settings) -> Any:
    """Fits a YDF random forest with scikit-learn's default settings."""
    feature_count = table.shape.feature_count
    return fit_ydf(
        table,
        columns,
        ydf.RandomForestLearner,
        num_trees=settings.get("n_estimators", 100),
        num_candidate_attributes=int(feature_count**0.5)
        if table.shape.class_count
        else feature_count,
        max_depth=-1,
        min_examples=1,
        winner_take_all=False,
        compute_oob_performances=False,
    )


def fit_ydf_booster(table: SimulatedTable, columns: dict[str, Any]) -> Any:
    """Fits YDF boosted trees shaped like LightGBM's: 31 leaves, grown best-first."""
    return fit_ydf(
        table,
        columns,
        ydf.GradientBoostedTreesLearner,
        num_trees=100,
        growing_strategy="BEST_FIRST_GLOBAL",
        max_num_nodes=31,
        max_depth=-1,
        min_examples=20,
        validation_ratio=0.0,
        early_stopping="NONE",
    )


def get_fastest_predictor(learner: str, model: Any) -> PredictFunction:
    if learner == "xgboost":
        return model.get_booster().inplace_predict  # type: ignore[no-any-return]
    return (model.booster_ if learner == "lightgbm" else model).predict  # type: ignore[no-any-return]


def compile_lightgbm(model: Any) -> Any:
    """Compiles `model` with lleaves in a separate virtual environment, and loads the result.

    lleaves compiles only with an older LLVM, but any LLVM version can load the object file.
    """
    script = "import lleaves, sys; lleaves.Model(sys.argv[1]).compile(cache=sys.argv[2])"
    with tempfile.TemporaryDirectory() as directory:
        model_path, object_path = f"{directory}/trees.txt", f"{directory}/trees.o"
        model.booster_.save_model(model_path)
        python = ROOT / "build/venv-lleaves/bin/python"
        subprocess.run([python, "-c", script, model_path, object_path], check=True)
        compiled = lleaves.Model(model_path)
        # llvmlite now initializes itself, and calling initialize() raises an error.
        with mock.patch("llvmlite.binding.initialize"):
            compiled.compile(cache=object_path)
    return compiled


def create_explainers(model: Any) -> dict[str, PredictFunction]:
    """Returns SHAP functions for an XGBoost `model`, by library. Model loading is not timed."""
    booster, woodelf = model.get_booster(), WoodelfExplainer(model)
    shap_explainer = shap.TreeExplainer(model)
    return {
        "XGBoost": lambda rows: booster.predict(xgboost.DMatrix(rows), pred_contribs=True),
        "woodelf": lambda rows: woodelf.shap_values(rows, verbose=False),
        "shap": lambda rows: shap_explainer.shap_values(rows, check_additivity=False),
    }
