"""Records the reference libraries' predictions on generated tables, in originals.json.

Run it with the package versions that originals.json lists: python record_reference_outputs.py
"""

import json
from importlib.metadata import version
from pathlib import Path

import catboost
import lightgbm
import ngboost
import numpy as np
import pandas as pd
import shap
import xgboost
from sklearn import ensemble, linear_model, metrics, pipeline, preprocessing, tree

TEST_ROW_COUNT, EXPLAINED_ROW_COUNT, SEED_COUNT = 100, 6, 20


def make_regression_table(seed, train_row_count, decimals, missing_fraction=0.0, categories=()):
    """Generates skewed, signed, tied and zero-inflated features; the target has an interaction."""
    rng = np.random.default_rng(seed)
    row_count = train_row_count + TEST_ROW_COUNT
    columns = [
        rng.lognormal(0, 0.8, row_count),
        rng.normal(0, 2, row_count),
        rng.lognormal(0, 0.5, row_count) * (rng.random(row_count) < 0.6),
        rng.integers(0, 12, row_count).astype(float),
        rng.normal(7, 0.4, row_count),
    ]
    y = 9 + 3 * np.sqrt(columns[0]) + np.sin(columns[1]) + columns[2] * columns[3] / 4
    x = np.round(np.column_stack(columns), decimals)
    for category_count in categories:
        category = rng.integers(0, category_count, row_count)
        y += rng.normal(0, 1.5, category_count)[category]
        x = np.column_stack([x, category])
    y = np.round(y + rng.normal(0, 0.5, row_count), 3)
    # Feature 0 has missing values only in the test rows.
    missing = rng.random(x.shape) < missing_fraction
    missing[:train_row_count, 0] = False
    x[missing] = np.nan
    return {
        "x": x,
        "y": y,
        "rows": train_row_count,
        "classes": 0,
        "categories": [0] * 5 + list(categories),
    }


def make_classification_table(table, quantiles):
    """Returns `table` with its target binned at `quantiles`, giving imbalanced classes."""
    y = np.digitize(table["y"], np.quantile(table["y"], quantiles)).astype(float)
    return {**table, "y": y, "classes": len(quantiles) + 1}


TABLES = {
    "tied": make_regression_table(1, 300, 1),
    "continuous": make_regression_table(2, 450, 4),
    "gappy": make_regression_table(3, 300, 1, missing_fraction=0.15),
    "categories": make_regression_table(4, 700, 1, categories=(3, 14)),
    "two": make_classification_table(
        make_regression_table(5, 300, 1, missing_fraction=0.1), [0.75]
    ),
    "three": make_classification_table(
        make_regression_table(6, 300, 1, missing_fraction=0.1), [0.55, 0.85]
    ),
}


def split_train_test(table, learner):
    x = pd.DataFrame(table["x"]).rename(columns=str)
    for name, category_count in zip(x.columns, table["categories"], strict=True):
        if category_count:
            x[name] = x[name].astype(int).astype("category")
    train, test = x[: table["rows"]], x[table["rows"] :]
    if learner not in ("histgbrt", "lightgbm", "xgboost", "catboost"):
        train, test = train.fillna(train.mean()), test.fillna(train.mean())
    return train, table["y"][: table["rows"]], test


def create_reference_model(learner, parameters, seed, table, train):
    def create_estimator(module, name, **settings):
        kind = "Classifier" if table["classes"] else "Regressor"
        return getattr(module, name + kind)(**settings)

    options = {**parameters, "random_state": seed}
    if learner == "linear":
        logistic = linear_model.LogisticRegression(
            C=1 / options["alpha"], tol=1e-12, max_iter=10_000
        )
        return pipeline.make_pipeline(preprocessing.StandardScaler(), logistic)
    if learner == "adaboost":
        depth = options.pop("max_depth", 1 if table["classes"] else 3)
        return create_estimator(
            ensemble,
            "AdaBoost",
            estimator=create_estimator(tree, "DecisionTree", max_depth=depth),
            **options,
        )
    if learner == "ngboost":
        regression_distribution = getattr(ngboost.distns, options.pop("Dist", "Normal"))
        distribution = (
            ngboost.distns.k_categorical(table["classes"])
            if table["classes"]
            else regression_distribution
        )
        return create_estimator(ngboost, "NGB", Dist=distribution, verbose=False, **options)
    if learner == "catboost":
        options["cat_features"] = list(train.select_dtypes("category"))
        return create_estimator(
            catboost, "CatBoost", verbose=0, allow_writing_files=False, **options
        )
    if learner == "lightgbm":
        return create_estimator(lightgbm, "LGBM", verbose=-1, n_jobs=1, **options)
    if learner == "xgboost":
        return create_estimator(xgboost, "XGB", enable_categorical=True, n_jobs=1, **options)
    module, name = {
        "histgbrt": (ensemble, "HistGradientBoosting"),
        "gbm": (ensemble, "GradientBoosting"),
        "random_forest": (ensemble, "RandomForest"),
        "extra_trees": (ensemble, "ExtraTrees"),
        "decision_tree": (tree, "DecisionTree"),
    }[learner]
    return create_estimator(module, name, **options)


def fit_and_predict(learner, name, parameters, seed):
    """Returns the fitted model, its test features, and its test predictions or probabilities."""
    table = TABLES[name]
    train, y, test = split_train_test(table, learner)
    model = create_reference_model(learner, parameters, seed, table, train)
    if table["classes"]:
        return model, test, model.fit(train, y.astype(int)).predict_proba(test)
    return model, test, model.fit(train, y).predict(test)


def round_values(values):
    return [None if np.isnan(v) else float(f"{v:.9g}") for v in values]


def record_predictions(learner, name, parameters):
    model, test, predicted = fit_and_predict(learner, name, parameters, 0)
    case = {"learner": learner, "table": name, "parameters": parameters}
    case["predicted"] = round_values(predicted.ravel())
    is_booster = learner in ("histgbrt", "lightgbm", "xgboost", "catboost")
    if name == "categories" or (TABLES[name]["classes"] and not is_booster):
        return case
    # For a multiclass model, record the SHAP values of the last class.
    explainer, rows = shap.TreeExplainer(model), test[:EXPLAINED_ROW_COUNT]
    case["shap"] = [
        round_values(column) for column in np.atleast_3d(explainer.shap_values(rows)).T[-1]
    ]
    if learner == "xgboost" and not parameters:
        interactions = explainer.shap_interaction_values(rows).reshape(
            len(rows), rows.shape[1] ** 2, -1
        )
        case["interactions"] = [round_values(column) for column in interactions.T[-1]]
    return case


def record_scores(learner, name, parameters):
    observed = TABLES[name]["y"][TABLES[name]["rows"] :]
    runs = [fit_and_predict(learner, name, parameters, seed)[2] for seed in range(SEED_COUNT)]
    scorers = {"rmse": metrics.root_mean_squared_error}
    if TABLES[name]["classes"]:
        scorers = {"log_loss": metrics.log_loss, "auc": compute_auc}
    scores = {
        key: round_values([scorer(observed, run) for run in runs])
        for key, scorer in scorers.items()
    }
    return {"learner": learner, "table": name, "parameters": parameters, "scores": scores}


def compute_auc(observed, probabilities):
    class_scores = probabilities if probabilities.shape[1] > 2 else probabilities[:, 1]
    return metrics.roc_auc_score(observed, class_scores, multi_class="ovr")


def record_class_metrics(name):
    """Records classification metrics of probabilities that include ties and zeros."""
    probabilities = fit_and_predict("random_forest", name, {"n_estimators": 5}, 0)[2]
    observed, predicted_classes = (
        TABLES[name]["y"][TABLES[name]["rows"] :],
        probabilities.argmax(axis=1),
    )
    scores = {
        "log_loss": metrics.log_loss(observed, probabilities),
        "brier": metrics.brier_score_loss(observed, probabilities),
        "auc": compute_auc(observed, probabilities),
        "accuracy": metrics.accuracy_score(observed, predicted_classes),
        "kappa": metrics.cohen_kappa_score(observed, predicted_classes),
        "mcc": metrics.matthews_corrcoef(observed, predicted_classes),
    }
    by_class = metrics.precision_recall_fscore_support(observed, predicted_classes)
    for metric, values in zip(("precision", "sensitivity", "f1"), by_class, strict=False):
        scores |= {f"{metric}:{index}": value for index, value in enumerate(values)}
    arrays = {
        "observed": observed,
        "decided": predicted_classes,
        "probabilities": probabilities.ravel(),
    }
    return {"scores": scores, **{key: values.tolist() for key, values in arrays.items()}}


DETERMINISTIC_CATBOOST = {"iterations": 60, "random_strength": 0, "bootstrap_type": "No"}
PREDICTION_CASES = [
    *[(learner, name, {}) for learner in ("lightgbm", "xgboost") for name in TABLES],
    *[("histgbrt", name, {}) for name in TABLES if name != "three"],
    # In the first tree all rows of a class have the same gradient, so small nodes have exactly tied
    # splits, which rounding error decides. This table has such a tie at full depth.
    ("histgbrt", "three", {"max_depth": 2}),
    ("histgbrt", "gappy", {"l2_regularization": 2, "max_bins": 40, "min_samples_leaf": 5}),
    ("histgbrt", "tied", {"max_depth": 3, "max_iter": 30, "learning_rate": 0.3}),
    ("lightgbm", "gappy", {"reg_alpha": 1, "reg_lambda": 2, "min_split_gain": 0.1}),
    ("lightgbm", "continuous", {"max_bin": 40, "num_leaves": 7, "min_child_samples": 5}),
    ("lightgbm", "categories", {"min_data_per_group": 30, "cat_l2": 2, "cat_smooth": 5}),
    ("xgboost", "gappy", {"reg_alpha": 0.5, "reg_lambda": 3, "gamma": 0.2, "min_child_weight": 4}),
    ("xgboost", "tied", {"max_bin": 30, "max_leaves": 9, "grow_policy": "lossguide"}),
    ("xgboost", "tied", {"max_leaves": 11, "base_score": 0.5}),
    ("catboost", "tied", DETERMINISTIC_CATBOOST),
    ("catboost", "gappy", {**DETERMINISTIC_CATBOOST, "depth": 4, "l2_leaf_reg": 1}),
    ("gbm", "tied", {"n_estimators": 20, "min_samples_leaf": 15}),
    ("decision_tree", "gappy", {"min_samples_leaf": 12}),
    ("decision_tree", "continuous", {"max_leaf_nodes": 12, "min_impurity_decrease": 0.01}),
    *[
        (learner, name, parameters)
        for name in ("two", "three")
        for learner, parameters in (
            ("catboost", DETERMINISTIC_CATBOOST),
            (
                "catboost",
                {**DETERMINISTIC_CATBOOST, "iterations": 20, "leaf_estimation_iterations": 4},
            ),
            ("adaboost", {}),
            ("gbm", {"n_estimators": 20, "min_samples_leaf": 15}),
            ("decision_tree", {"min_samples_leaf": 25, "max_depth": 2}),
            ("linear", {"alpha": 2, "logs": False}),
        )
    ],
]
SCORE_CASES = [
    *[("adaboost", "gappy", {"loss": loss}) for loss in ("linear", "square", "exponential")],
    ("adaboost", "tied", {"n_estimators": 7, "learning_rate": 0.5, "max_depth": None}),
    ("catboost", "gappy", {}),
    ("catboost", "tied", {"iterations": 200, "boosting_type": "Ordered"}),
    ("catboost", "tied", {"iterations": 200, "bootstrap_type": "Bayesian", "rsm": 0.6}),
    ("catboost", "tied", {"iterations": 200, "bootstrap_type": "Bernoulli"}),
    ("catboost", "categories", {"iterations": 200}),
    ("ngboost", "gappy", {}),
    ("ngboost", "tied", {"Dist": "LogNormal"}),
    ("ngboost", "tied", {"n_estimators": 200, "minibatch_frac": 0.5, "col_sample": 0.8}),
    ("gbm", "gappy", {}),
    ("gbm", "tied", {"subsample": 0.5, "max_features": "sqrt"}),
    ("random_forest", "gappy", {}),
    ("random_forest", "tied", {"n_estimators": 9, "max_features": 2, "max_depth": 5}),
    ("extra_trees", "gappy", {}),
    ("extra_trees", "tied", {"max_features": 2, "min_samples_leaf": 3}),
    ("extra_trees", "three", {}),
    ("decision_tree", "gappy", {}),
    ("histgbrt", "tied", {"max_features": 0.5}),
    ("lightgbm", "continuous", {"data_sample_strategy": "goss"}),
    ("lightgbm", "tied", {"subsample": 0.6, "subsample_freq": 2, "colsample_bytree": 0.5}),
    ("xgboost", "tied", {"subsample": 0.6, "colsample_bytree": 0.8}),
    ("xgboost", "tied", {"colsample_bylevel": 0.7, "colsample_bynode": 0.5}),
    *[
        (learner, name, {})
        for name in ("two", "three")
        for learner in ("catboost", "ngboost", "gbm", "random_forest", "decision_tree")
    ],
    ("catboost", "three", {"iterations": 200, "boosting_type": "Ordered"}),
]

if __name__ == "__main__":
    packages = ("scikit-learn", "lightgbm", "xgboost-cpu", "catboost", "ngboost", "shap")
    reference_outputs = {
        "versions": {package: version(package) for package in packages},
        "tables": {
            name: {
                **table,
                "x": [round_values(c) for c in table["x"].T],
                "y": round_values(table["y"]),
            }
            for name, table in TABLES.items()
        },
        "same_predictions": [record_predictions(*case) for case in PREDICTION_CASES],
        "class_metrics": [record_class_metrics(name) for name in ("two", "three")],
        "same_scores": [record_scores(*case) for case in SCORE_CASES],
    }
    text = json.dumps(reference_outputs, separators=(",", ":")).replace(
        '{"learner"', '\n{"learner"'
    )
    Path(__file__).with_name("originals.json").write_text(text + "\n")
