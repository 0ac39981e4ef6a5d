import _thread
import pickle
import threading
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
import thalweg
from conftest import (
    INPUTS,
    assert_worker_threads_exit,
    make_small_estimator,
    read_csv,
    run_thalweg,
    simulate_samples,
)
from scipy import special, stats
from sklearn import base, ensemble, tree
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator
from thalweg import estimators

ESTIMATOR_NAMES = [name for name in vars(estimators) if name in thalweg.__all__]
NUMERIC_INPUTS = INPUTS[:3]

# Estimators for which an integer weight differs from repeating a row. XGBoost rounds each weighted
# gradient to single precision, which can break a tie differently. The next five sample rows, as
# their reference libraries do. The last three choose penalties or log transforms without weights.
WEIGHT_EQUIVALENCE_EXCEPTIONS = (
    "XGBClassifier AdaBoostRegressor CatBoostClassifier CatBoostRegressor RandomForestClassifier "
    "RandomForestRegressor BlendRegressor LinearClassifier LinearRegressor"
)


def make_target(estimator, frame):
    if not base.is_classifier(estimator):
        return frame.COD.to_numpy()
    return np.array(["low", "medium", "high"])[np.searchsorted([4, 9], frame.COD)]


def predict_outputs(estimator, X):
    return estimator.predict_proba(X) if base.is_classifier(estimator) else estimator.predict(X)


def test_every_learner_has_an_estimator():
    learner_list = run_thalweg("study", "--help").stdout.split("Models: ")[1].split(";")[0]
    assert {getattr(thalweg, name)._learner for name in ESTIMATOR_NAMES} == set(
        learner_list.replace(",", "").split()
    )


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ESTIMATOR_NAMES)
def test_passes_scikit_learn_checks(name):
    results = check_estimator(make_small_estimator(name), on_fail=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    if name in WEIGHT_EQUIVALENCE_EXCEPTIONS.split():
        failed.pop("check_sample_weight_equivalence_on_dense_data", None)
    assert len(results) > 45
    assert failed == {}


@pytest.mark.parametrize("name", ESTIMATOR_NAMES)
def test_predictions_match_cli(name, river, river_file, tmp_path):
    estimator = make_small_estimator(name, random_state=3)
    inputs = sorted(INPUTS)
    estimator.fit(river[inputs], make_target(estimator, river))
    learner = estimator._learner
    arguments = ["--models", learner, "--split", "none", "--cv", 0, "--seed", 3, "--out", tmp_path]
    for key, value in estimator._format_hyperparameters(len(river)).items():
        arguments += ["--set", f"{learner}.{key}={value}"]
    data = river_file
    if base.is_classifier(estimator):
        data = tmp_path / "classes.csv"
        # Labels with no recognized order, which the estimator and the CLI sort identically.
        labels = pd.Series(make_target(estimator, river)).map(
            {"high": "a", "low": "b", "medium": "c"}
        )
        river.assign(COD=labels).rename(columns={"COD": "kind"}).to_csv(data, index=False)
    run_thalweg("study", data, "--target", "kind" if data != river_file else "COD", *arguments)
    new_samples = simulate_samples(50, seed=2)
    if name not in ("LinearRegressor", "BlendRegressor"):
        # Only a study's model imputes missing turbidity, or adjusts for the imputation.
        new_samples = new_samples.dropna(subset="turbidity")
    new_samples.to_csv(tmp_path / "new.csv", index=False)
    run_thalweg("predict", tmp_path, tmp_path / "new.csv", "-o", tmp_path / "predicted.csv")
    expected = read_csv(tmp_path / "predicted.csv")
    columns = [f"probability:{label}" for label in "abc"] if data != river_file else "predicted"
    # Only the command knows that COD cannot be negative.
    np.testing.assert_array_equal(
        predict_outputs(estimator, new_samples[inputs]).clip(0), expected[columns]
    )


@pytest.mark.parametrize("name", ESTIMATOR_NAMES)
def test_works_in_pipeline_and_grid_search(name, river):
    estimator = make_small_estimator(name)
    key = next(k for k in ("max_depth", "C", "alpha", "shrinkage") if k in estimator.get_params())
    search = GridSearchCV(
        make_pipeline(StandardScaler(), estimator),
        {f"{name.lower()}__{key}": [2, 4]},
        cv=2,
        error_score="raise",
    ).fit(np.log(river[NUMERIC_INPUTS]), make_target(estimator, river))
    assert search.best_score_ > 0.3


@pytest.mark.parametrize("name", ESTIMATOR_NAMES)
def test_accepts_pandas_and_polars_and_pickles(name, river):
    estimator = make_small_estimator(name)
    y = make_target(estimator, river)
    expected = predict_outputs(estimator.fit(river[INPUTS], y), river[INPUTS])
    labels = [None if pd.isna(label) else label for label in river.source]
    polars_frame = pl.DataFrame(
        {column: river[column].to_numpy() for column in NUMERIC_INPUTS}
    ).with_columns(
        pl.col("turbidity").fill_nan(None), source=pl.Series(labels, dtype=pl.Categorical)
    )
    unpickled = pickle.loads(
        pickle.dumps(base.clone(estimator).set_params(n_jobs=1).fit(polars_frame, y))
    )
    np.testing.assert_array_equal(predict_outputs(unpickled, polars_frame), expected)
    np.testing.assert_array_equal(
        predict_outputs(unpickled, river[INPUTS].convert_dtypes()), expected
    )


def test_predictions_are_independent_of_layout_and_batch_size():
    X = np.random.default_rng(0).normal(size=(9000, 6)).astype(np.float32)
    model = make_small_estimator("XGBRegressor").fit(X, X[:, 0] * X[:, 1])
    expected = np.concatenate([model.predict(X[i : i + 50]) for i in range(0, len(X), 50)])
    X_float64 = X.astype(float)
    for table in (
        X,
        X_float64,
        np.asfortranarray(X_float64),
        pd.DataFrame(X),
        X_float64.tolist(),
        X_float64.astype(">f8"),
    ):
        np.testing.assert_array_equal(model.predict(table), expected)
    np.testing.assert_array_equal(model.predict(X_float64[::-2]), expected[::-2])


@pytest.mark.parametrize("wrap", [np.asarray, pd.DataFrame, pl.DataFrame])
def test_large_table_is_not_copied_in_python(wrap):
    X = np.random.default_rng(0).normal(size=(50_000, 20))
    table, model = wrap(X), make_small_estimator("LGBMRegressor", n_estimators=1)
    tracemalloc.start()
    model.fit(table, X[:, 0]).predict(table)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 3


@pytest.mark.parametrize("name", [name for name in ESTIMATOR_NAMES if name != "SVR"])
def test_sample_weights_affect_fit(name, river):
    """Each row appears twice with opposite targets; the higher-weighted copy must prevail."""
    estimator, X = make_small_estimator(name), river[["flow"]].to_numpy()
    y = (X[:, 0] > 25).astype(int)
    weights = np.repeat([0.02, 1.0], len(y))
    estimator.fit(np.vstack([X, X]), np.concatenate([1 - y, y]), sample_weight=weights)
    assert np.mean(np.round(estimator.predict(X)) == y) > 0.9


@pytest.mark.parametrize("name", ["LinearRegressor", "LinearClassifier"])
def test_linear_model_weights_equal_repeated_rows(name, river):
    estimator = make_small_estimator(name, alpha=30, logs=False)
    X, y, weights = river[INPUTS], make_target(estimator, river), 1 + (river.flow > 30) * 4
    X = X.fillna({"turbidity": 3})
    repeated_indices = np.repeat(np.arange(len(X)), weights)
    expected = predict_outputs(estimator.fit(X.iloc[repeated_indices], y[repeated_indices]), X)
    np.testing.assert_allclose(predict_outputs(estimator.fit(X, y, weights), X), expected, 1e-6)


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("HistGradientBoostingRegressor", {"max_iter": 20, "l2_regularization": 1.0}),
        ("DecisionTreeRegressor", {"max_depth": 4, "min_weight_fraction_leaf": 0.08}),
        ("DecisionTreeClassifier", {"max_depth": 2, "class_weight": "balanced"}),
    ],
)
def test_predictions_match_scikit_learn(name, parameters, river):
    estimator = getattr(thalweg, name)(**parameters)
    reference = getattr(ensemble if name.startswith("Hist") else tree, name)(**parameters)
    complete_rows = river.dropna()[:200]
    X, y = complete_rows[NUMERIC_INPUTS], make_target(estimator, complete_rows)
    np.testing.assert_allclose(
        predict_outputs(estimator.fit(X, y), X), predict_outputs(reference.fit(X, y), X), 1e-5
    )


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("XGBRegressor", {"max_dept": 3}, 'does not implement "max_dept".*max_depth'),
        ("XGBRegressor", {"monotone_constraints": (1,)}, "does not implement"),
        ("XGBRegressor", {"objective": "reg:gamma"}, "objective='reg:gamma', only"),
        ("XGBRegressor", {"missing": -999}, "missing=-999"),
        ("XGBRegressor", {"subsample": 2}, 'xgboost.subsample: "2" is not allowed'),
        ("LGBMRegressor", {"boosting_type": "dart"}, '"dart" is not allowed'),
        ("CatBoostRegressor", {"depth": 3, "max_depth": 4}, "another name for depth"),
        ("CatBoostRegressor", {"cat_features": ["flw"]}, 'no column "flw".*flow'),
        ("RandomForestRegressor", {"oob_score": True}, "oob_score=True"),
        ("ExtraTreesRegressor", {"max_samples": 0.5}, "bootstrap=True"),
        ("AdaBoostRegressor", {"estimator": ensemble.RandomForestRegressor()}, "DecisionTreeR"),
        ("NGBRegressor", {"Base": tree.DecisionTreeRegressor(ccp_alpha=0.1)}, "ccp_alpha"),
        ("NGBRegressor", {"Dist": "Poisson"}, '"Poisson" is not allowed'),
    ],
)
def test_rejects_unsupported_parameters(name, parameters, message, river):
    with pytest.raises(thalweg.InputError, match=message):
        getattr(thalweg, name)(**parameters).fit(river[NUMERIC_INPUTS], river.COD)


@pytest.mark.parametrize(
    ("name", "alias_parameters", "canonical_parameters"),
    [
        (
            "CatBoostRegressor",
            {"n_estimators": 9, "random_seed": 2},
            {"iterations": 9, "random_state": 2},
        ),
        ("AdaBoostRegressor", {"estimator": tree.DecisionTreeRegressor()}, {"max_depth": None}),
        ("NGBRegressor", {"Base": thalweg.DecisionTreeRegressor(max_depth=2)}, {"max_depth": 2}),
        ("RandomForestRegressor", {"max_samples": 150}, {"max_samples": 0.5}),
    ],
)
def test_parameter_aliases_take_effect(name, alias_parameters, canonical_parameters, river):
    def fit_and_predict(parameters):
        model = getattr(thalweg, name)(**parameters)
        return model.fit(river[NUMERIC_INPUTS], river.COD).predict(river[NUMERIC_INPUTS])

    np.testing.assert_array_equal(
        fit_and_predict(alias_parameters), fit_and_predict(canonical_parameters)
    )
    assert not np.array_equal(fit_and_predict(alias_parameters), fit_and_predict({}))


def test_cat_features_marks_columns_categorical(river):
    expected = (
        make_small_estimator("CatBoostRegressor")
        .fit(river[INPUTS], river.COD)
        .predict(river[INPUTS])
    )
    matrix = river[INPUTS].to_numpy()
    model = make_small_estimator("CatBoostRegressor", cat_features=[3]).fit(matrix, river.COD)
    np.testing.assert_array_equal(model.predict(matrix), expected)


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (["<0.05", "1.2"] * 150, 'column "flow" does not hold numbers'),
        (pd.date_range("2020", periods=300), 'column "flow" does not hold numbers'),
        ([1.0] * 299 + [np.inf], r"X\[299, 2\]: inf is past the largest"),
    ],
)
def test_rejects_non_numeric_column(column, message, river):
    model = make_small_estimator("XGBRegressor").fit(river[NUMERIC_INPUTS], river.COD)
    invalid_features = river[NUMERIC_INPUTS].assign(flow=column)
    with pytest.raises(thalweg.InputError, match=message):
        model.predict(invalid_features)
    with pytest.raises(thalweg.InputError, match=message):
        model.fit(invalid_features, river.COD)


def test_rejects_reordered_columns(river):
    model = make_small_estimator("XGBRegressor").fit(river[NUMERIC_INPUTS], river.COD)
    with pytest.raises(ValueError, match="same order"):
        model.predict(river[NUMERIC_INPUTS[::-1]])


@pytest.mark.parametrize("distribution", ["Normal", "LogNormal"])
def test_pred_dist_recovers_location_and_scale(distribution):
    generator = np.random.default_rng(0)
    X = generator.integers(2, size=(4000, 1)).astype(float)
    normal_values = generator.normal(1 + X[:, 0], 0.2 + 0.3 * X[:, 0])
    y = np.exp(normal_values) if distribution == "LogNormal" else normal_values
    model = make_small_estimator(
        "NGBRegressor", Dist=type(distribution, (), {}), n_estimators=100
    ).fit(X, y)
    predicted_distribution = model.pred_dist([[0], [1]])
    np.testing.assert_allclose(
        [predicted_distribution.loc, predicted_distribution.scale], [[1, 2], [0.2, 0.5]], atol=0.03
    )
    np.testing.assert_allclose(predicted_distribution.mean(), model.predict([[0], [1]]))
    family = stats.norm if distribution == "Normal" else stats.lognorm
    assert predicted_distribution[1].cdf(3) == family(**predicted_distribution.params).cdf(3)[1]


@pytest.mark.parametrize("name", ESTIMATOR_NAMES)
def test_shap_values_sum_to_prediction(name, river):
    estimator = make_small_estimator(name)
    estimator.fit(river[INPUTS], make_target(estimator, river))
    explanation = estimator.explain(river[INPUTS][:20])
    totals = explanation.base_values + explanation.values.sum(axis=1)
    if base.is_classifier(estimator):
        totals = special.softmax(totals, axis=1)
    np.testing.assert_allclose(totals, predict_outputs(estimator, river[INPUTS][:20]), 1e-6, 1e-9)


def test_shap_values_match_shap_package(river):
    import shap

    complete_rows = river.dropna()
    X, y = complete_rows[NUMERIC_INPUTS], complete_rows.COD
    parameters = {"max_depth": 3, "min_samples_leaf": 20}
    reference_explainer = shap.TreeExplainer(tree.DecisionTreeRegressor(**parameters).fit(X, y))
    estimator = thalweg.DecisionTreeRegressor(**parameters).fit(X, y)
    np.testing.assert_allclose(
        estimator.shap_values(X), reference_explainer.shap_values(X), atol=1e-9
    )
    np.testing.assert_allclose(
        estimator.shap_interaction_values(X),
        reference_explainer.shap_interaction_values(X),
        atol=1e-9,
    )


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ["XGBRegressor", "LGBMClassifier"])
def test_shap_plots_accept_explanation(name, river):
    import matplotlib.pyplot as plt
    import shap

    estimator = make_small_estimator(name)
    explanation = estimator.fit(river[INPUTS], make_target(estimator, river)).explain(river[INPUTS])
    if base.is_classifier(estimator):
        explanation = explanation[:, :, "high"]
    for plot, plot_data in [
        (shap.plots.beeswarm, explanation),
        (shap.plots.bar, explanation),
        (shap.plots.waterfall, explanation[0]),
        (shap.plots.scatter, explanation[:, "turbidity"]),
    ]:
        plot(plot_data, show=False)
        texts = [text.get_text() for text in plt.gcf().findobj(plt.Text)]
        assert any("turbidity" in text for text in texts)
        plt.close("all")


def test_ctrl_c_cancels_fit_and_keeps_previous_model():
    """The fit would take many minutes. The timer thread runs only if it releases the GIL."""
    X = np.random.default_rng(0).normal(size=(20_000, 20))
    model = thalweg.GradientBoostingRegressor(n_estimators=2).fit(X[:50, :3], X[:50, 0])
    expected = model.predict(X[:50, :3])
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        model.set_params(n_estimators=100_000).fit(X, X[:, 0])
    assert_worker_threads_exit()
    np.testing.assert_array_equal(model.predict(X[:50, :3]), expected)
