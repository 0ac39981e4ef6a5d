"""Tests that exported ONNX models, run by onnxruntime, match `thalweg predict`."""

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest
import thalweg
from conftest import read_csv, run_thalweg, simulate_samples

CLASSIFIERS = """adaboost catboost histgbrt lightgbm ngboost xgboost gbm random_forest decision_tree
    extra_trees linear""".split()  # noqa: SIM905
LEARNERS = [*CLASSIFIERS, "svr", "blend"]
FEW_TREES = {"catboost.iterations": 60, "ngboost.n_estimators": 60, "ngboost.learning_rate": 0.05}


def add_dates(frame: pd.DataFrame, start: str, step: str) -> pd.DataFrame:
    return frame.assign(date=pd.date_range(start, periods=len(frame), freq=step))


@pytest.fixture(scope="module")
def training_samples(river):
    return add_dates(river, "1955-01-01", "5D").assign(Tw=river.conductivity % 25)


@pytest.fixture(scope="module")
def new_samples():
    """Samples dated after the training data, with unseen values.

    Values are missing both in columns that had missing training values and in columns that had
    none.
    """
    frame = add_dates(simulate_samples(200, seed=5), "1965-02-27", "203D").astype(
        {"source": object}
    )
    frame["Tw"] = frame.conductivity % 25
    frame.loc[::7, "flow"] = np.nan
    frame.loc[::11, "conductivity"] = np.nan
    frame.loc[3, ["turbidity", "conductivity", "flow", "source"]] = np.nan
    frame.loc[5, "source"] = "lake"
    frame.loc[6, "source"] = "well b"
    frame.loc[8, ["turbidity", "flow"]] = [900, 0]
    return frame.drop(columns="COD")


def run_onnx(path, frame: pd.DataFrame) -> dict[str, np.ndarray]:
    onnx.checker.check_model(path, full_check=True)
    session = onnxruntime.InferenceSession(path)

    def to_onnx_input(column):
        if column.dtype.kind == "M":
            return (column - pd.Timestamp(0)).dt.total_seconds().to_numpy()
        return column.to_numpy() if column.dtype.kind == "f" else column.fillna("").to_numpy(object)

    input_feed = {
        model_input.name: to_onnx_input(frame[model_input.name])
        for model_input in session.get_inputs()
    }
    names = [output.name for output in session.get_outputs()]
    return dict(zip(names, session.run(None, input_feed), strict=True))


def assert_onnx_matches_cli(
    training_samples, new_samples, directory, **options
) -> dict[str, np.ndarray]:
    settings = FEW_TREES | options.pop("set", {})
    thalweg.study(
        training_samples, out=directory, **{"target": "COD", "cv": 3, "set": settings} | options
    )
    run_thalweg("export", directory, "--format", "onnx", "-o", directory / "model.onnx")
    new_samples.to_csv(directory / "new.csv", index=False)
    run_thalweg("predict", directory, directory / "new.csv", "-o", directory / "predicted.csv")
    expected = read_csv(directory / "predicted.csv")
    actual = run_onnx(directory / "model.onnx", new_samples)
    is_outside = expected["flags"].fillna("").str.contains("outside the training range")
    np.testing.assert_array_equal(actual["outside_training_range"], is_outside)
    compared = expected.filter(regex="^(predicted|lower|upper|probability:.*)$").dropna(
        axis=1, how="all"
    )
    assert set(actual) == {*compared, "outside_training_range"}
    for name, column in compared.items():
        if column.dtype.kind in "fi":
            np.testing.assert_allclose(actual[name], column, rtol=1e-9, atol=1e-12, err_msg=name)
        else:
            np.testing.assert_array_equal(actual[name], column.fillna(""))
    return actual


@pytest.mark.parametrize("learner", LEARNERS)
def test_regression_with_interval_and_exceedance_probability(
    learner, training_samples, new_samples, tmp_path
):
    actual = assert_onnx_matches_cli(
        training_samples, new_samples, tmp_path, models=learner, limit="3..12"
    )
    assert {"lower", "upper", "probability:breach"} < set(actual)


@pytest.mark.parametrize("thresholds", ["6", "4,9"])
@pytest.mark.parametrize("learner", CLASSIFIERS)
def test_classification(learner, thresholds, training_samples, new_samples, tmp_path):
    actual = assert_onnx_matches_cli(
        training_samples, new_samples, tmp_path, models=learner, classes=thresholds
    )
    assert len(set(actual["predicted"])) > 1


@pytest.mark.parametrize(
    "options",
    [
        {"models": "xgboost", "impute": "median", "scale": "z", "encode": "label"},
        {"models": "linear", "impute": "mean", "scale": "minmax"},
        {"models": "lightgbm", "transform": "log"},
        {"models": "gbm", "cv": 0},
        {"models": "ngboost", "cv": 0},
        {"models": "ngboost", "cv": 0, "transform": "log"},
        {"models": "ngboost", "cv": 0, "set": {"ngboost.Dist": "LogNormal"}},
        {"models": "ngboost", "set": {"ngboost.tol": 1e9}},
        {"models": "lightgbm", "set": {"lightgbm.min_child_samples": 500}},
        {"models": "svr", "set": {"svr.kernel": "poly", "svr.coef0": 1}},
        {"models": "svr", "set": {"svr.kernel": "linear"}},
        {"models": "svr", "set": {"svr.epsilon": 10}},
        {"models": "gbm", "classes": "4,9", "sensitivity": 0.95},
        {"models": "gbm", "classes": "4,9", "decide": "likeliest"},
        {"models": "linear", "derive": ["K1", "season"]},
    ],
    ids=str,
)
def test_preprocessing_and_postprocessing_options(options, training_samples, new_samples, tmp_path):
    assert_onnx_matches_cli(training_samples, new_samples, tmp_path, **options)


def test_formulas(training_samples, new_samples, tmp_path):
    formulas = {
        "a": "-turbidity / flow + +2^ln(flow) * pi",
        "b": "flow > 20 && turbidity <= 3 || Tw == 4 ? sqrt(abs(flow - 30)) : (Tw != 2) + (Tw < 9)",
        "c": "min(flow, Tw, 15) - max(log10(conductivity), exp(Tw / 20)) * (flow >= 9)",
        "d": "sin(day_of_year(date)) + cos(month(date))",
    }
    options = {"derive": formulas, "inputs": list(formulas), "set": {"linear.alpha": 1}}
    assert_onnx_matches_cli(training_samples, new_samples, tmp_path, models="linear", **options)


def test_censored_target(training_samples, new_samples, tmp_path):
    censored = training_samples.assign(
        COD=training_samples.COD.astype(str).mask(training_samples.COD < 4, "<4")
    )
    actual = assert_onnx_matches_cli(censored, new_samples, tmp_path, models="xgboost")
    assert (actual["lower"] <= 0).any()


def test_prediction_is_clamped_to_physical_range(training_samples, new_samples, tmp_path):
    decreasing_samples = training_samples.assign(COD=(40 - training_samples.flow).clip(0.1))
    options = {"models": "linear", "inputs": "flow", "set": {"linear.logs": False}}
    actual = assert_onnx_matches_cli(
        decreasing_samples, new_samples.assign(flow=new_samples.flow + 30), tmp_path, **options
    )
    assert np.nanmin(actual["predicted"]) == 0


def test_single_row_matches_batch(training_samples, new_samples, tmp_path):
    batch_outputs = assert_onnx_matches_cli(
        training_samples, new_samples, tmp_path, models="adaboost"
    )
    for row in (0, 1):
        for name, to_onnx_input in run_onnx(
            tmp_path / "model.onnx", new_samples[row : row + 1]
        ).items():
            np.testing.assert_allclose(
                to_onnx_input, batch_outputs[name][row : row + 1], rtol=1e-12
            )


def test_input_name_may_collide_with_output_name(training_samples, new_samples, tmp_path):
    renamed = training_samples.rename(columns={"flow": "lower"})
    thalweg.study(renamed, target="COD", models="linear").model.export(tmp_path / "model.onnx")
    assert "lower_" in run_onnx(
        tmp_path / "model.onnx", new_samples.rename(columns={"flow": "lower"})
    )


def test_export_requires_target_and_group_for_multiple_models(
    training_samples, new_samples, tmp_path
):
    station_samples = training_samples.assign(station=["A", "B"] * 150)
    model = thalweg.study(
        station_samples, target="COD,Tw", by="station", models="gbm", out=tmp_path
    ).model
    path = tmp_path / "model.onnx"
    assert "Pass --target" in run_thalweg("export", tmp_path, "-o", path, status=2).stderr
    assert (
        "Pass --group"
        in run_thalweg("export", tmp_path, "--target", "cod", "-o", path, status=2).stderr
    )
    with pytest.raises(thalweg.InputError, match='no model for the group "C"'):
        model.export(path, target="COD", group="C")
    model.export(path, target="COD", group="B")
    expected = model.predict(new_samples.assign(station="B", COD=5.0)).query("target == 'COD'")
    np.testing.assert_allclose(
        run_onnx(path, new_samples)["predicted"], expected.predicted, rtol=1e-9
    )


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        ({"lags": "5d"}, '"flow'),
        ({"derive": "oxygen_saturation"}, "derived with oxygen_saturation"),
    ],
)
def test_export_error_names_unsupported_feature(
    options, expected_message, training_samples, tmp_path
):
    thalweg.study(training_samples, target="COD", models="linear", out=tmp_path, **options)
    assert (
        expected_message
        in run_thalweg("export", tmp_path, "-o", tmp_path / "model.onnx", status=2).stderr
    )
    assert not (tmp_path / "model.onnx").exists()


def test_export_never_overwrites_model_file(training_samples, tmp_path):
    thalweg.study(training_samples, target="COD", models="linear", out=tmp_path)
    assert (
        "would be lost"
        in run_thalweg("export", tmp_path, "-o", tmp_path / "model.thalweg", status=2).stderr
    )
