"""Backward compatibility: files stored by a release must load completely in every later one.

Never edit the directories in tests/stored to make these tests pass. Migrate the format on read.
"""

import csv
import io
import shutil
import tomllib
from pathlib import Path

import model_format
import numpy as np
import pandas as pd
import pytest
from conftest import run_thalweg

FORMAT_1 = Path(__file__).parents[1] / "stored" / "format-1"
MODELS = {path.stem: path for path in sorted(FORMAT_1.glob("models/*"))}
MODELS["blend"] = FORMAT_1 / "study" / "model.thalweg"
MODELS_WITH_GENERATED_FEATURES = ("derived", "joined", "forecast")


@pytest.fixture
def fixture_copy(tmp_path) -> Path:
    return Path(shutil.copytree(FORMAT_1, tmp_path / "moved"))


@pytest.mark.parametrize("command", ["predict", "explain"])
@pytest.mark.parametrize("kind", MODELS)
def test_stored_model_reproduces_recorded_output(kind, command):
    join_arguments = ["--join", FORMAT_1 / "sonde.csv"] if kind == "joined" else []
    actual = pd.read_csv(
        io.StringIO(
            run_thalweg(command, MODELS[kind], FORMAT_1 / "new.csv", *join_arguments).stdout
        )
    )
    expected = pd.read_csv(FORMAT_1 / "expected" / f"{kind}.{command}.csv")
    # The wording of flags may change, but the set of flagged rows may not.
    for table in (actual, expected):
        if command == "predict":
            table["flags"] = table["flags"].notna()
    pd.testing.assert_frame_equal(actual[expected.columns], expected, rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize(
    "kind", [kind for kind in MODELS if kind not in MODELS_WITH_GENERATED_FEATURES]
)
def test_independent_reader_reproduces_format_1_predictions(kind):
    models = [
        model
        for model in model_format.load_models(MODELS[kind])
        if model["target"]["name"] == "COD"
    ]
    expected = pd.read_csv(FORMAT_1 / "expected" / f"{kind}.predict.csv").query("target == 'COD'")
    columns = [f"probability:{name}" for name in models[0]["class_names"]] or ["predicted"]
    with (FORMAT_1 / "new.csv").open() as file:
        predictions = [
            model_format.predict_row(
                next(m for m in models if m["group"] in ("", row["station"])), row
            )
            for row in csv.DictReader(file)
        ]
    np.testing.assert_allclose(predictions, expected[columns], rtol=1e-9)


@pytest.mark.parametrize("learner", ["blend", "gbm"])
def test_independent_reader_reproduces_current_format_predictions(learner, tmp_path):
    run_thalweg(
        "study", FORMAT_1 / "samples.csv", "--target=COD", f"--models={learner}", "--out", tmp_path
    )
    rows = pd.concat(
        [pd.read_csv(FORMAT_1 / name, dtype=str) for name in ("samples.csv", "new.csv")],
        ignore_index=True,
    )
    rows.loc[::2, "TOC (mg/L)"] = rows.loc[::3, "SS (mg/L)"] = None
    rows.to_csv(tmp_path / "blanked.csv", index=False)
    expected = pd.read_csv(
        io.StringIO(run_thalweg("predict", tmp_path, tmp_path / "blanked.csv").stdout)
    )
    [model] = model_format.load_models(tmp_path / "model.thalweg")
    predictions = [
        model_format.predict_row(model, row) for row in rows.fillna("").to_dict("records")
    ]
    np.testing.assert_allclose(predictions, expected[["predicted"]], rtol=1e-9)


def test_relocated_study_reruns_with_same_settings(fixture_copy):
    run_thalweg("study", fixture_copy / "study" / "study.toml", "--out", fixture_copy / "again")
    stored, rerun = (
        tomllib.loads((fixture_copy / name / "study.toml").read_text())
        for name in ("study", "again")
    )
    assert {key: rerun[key] for key in stored} == stored
    # Learners may improve, but the split and the baselines are fixed by their definitions.
    stored, rerun = (
        pd.read_csv(fixture_copy / name / "predictions.csv")
        .query("model in ('mean', 'persistence')")
        .reset_index(drop=True)
        for name in ("study", "again")
    )
    assert len(stored) > 50
    pd.testing.assert_frame_equal(rerun[stored.columns], stored)


def test_user_study_file_keeps_its_meaning(fixture_copy):
    run_thalweg("study", fixture_copy / "written.toml", "--out", fixture_copy / "out")
    scores = pd.read_csv(fixture_copy / "out" / "metrics.csv")
    assert set(scores.model) == {"xgboost", "linear", "mean", "persistence"}
    assert set(scores.split) == {"time:0.75"}
    assert set(scores.input_set.dropna()) == {1, 2}
    assert pd.read_csv(fixture_copy / "out" / "predictions.csv").time.min() == "2020-02-03T00:00:00"


def test_stored_directory_renders_figures_and_can_be_overwritten(fixture_copy):
    run_thalweg("figures", fixture_copy / "study", "--format", "svg")
    figure_names = {path.stem for path in (fixture_copy / "study" / "figures").glob("*.svg")}
    assert figure_names >= {"scatter", "series", "taylor", "shap_bar", "shap_beeswarm"}
    assert "TOC" in (fixture_copy / "study" / "figures" / "shap_bar.svg").read_text()
    options = ["--target", "SS", "--models", "linear", "--out", fixture_copy / "study"]
    run_thalweg("study", fixture_copy / "samples.csv", *options)
