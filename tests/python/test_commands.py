"""Tests that read, study, explore, index and load match the command line."""

import _thread
import inspect
import os
import pickle
import re
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import polars as pl
import pytest
import thalweg
from conftest import (
    EXAMPLES,
    assert_worker_threads_exit,
    read_csv,
    run_thalweg,
    simulate_samples,
    strip_timings,
)
from thalweg.commands import make_analysis_function

LAB_CSV = """\
Station;Date;No;TP (mg/L);TP dissolved (mg/L);SS (mg/L) out;E. coli (MPN/100 mL);Note
007;25.03.2021;1;<0,05;0,01;5;120;
007;26.03.2021;2;0,12;ND;<2;>2400;=1+1
012;27.03.2021;3;0,08;0,04;7;;calm
"""


@pytest.fixture
def lab_file(tmp_path):
    (tmp_path / "lab.csv").write_text(LAB_CSV)
    return tmp_path / "lab.csv"


@pytest.fixture(scope="module")
def study(river_file):
    return thalweg.study(river_file, target="COD", models=["xgboost", "linear"], cv=3)


def test_read_keeps_non_detects_as_limits_with_flags(lab_file):
    frame = thalweg.read(lab_file)
    assert list(frame["Station"]) == ["007", "007", "012"]
    assert frame["Date"][2] == pd.Timestamp("2021-03-27")
    assert list(frame["TP (mg/L)"]) == [0.05, 0.12, 0.08]
    assert list(frame["TP (mg/L) flag"] == "<") == [True, False, False]
    assert list(frame["E. coli (MPN/100 mL) flag"] == ">") == [False, True, False]


def test_read_frame_round_trips_through_csv(lab_file, tmp_path):
    thalweg.read(lab_file).to_csv(tmp_path / "again.csv", index=False)
    assert (
        run_thalweg("tidy", tmp_path / "again.csv").stdout == run_thalweg("tidy", lab_file).stdout
    )


def test_read_can_halve_non_detects(lab_file):
    frame = thalweg.read(lab_file, non_detects="half")
    assert list(frame["TP (mg/L)"]) == [0.025, 0.12, 0.08]
    assert list(frame["TP dissolved (mg/L)"]) == [0.01, 0.005, 0.04]
    assert not any(name.endswith("flag") for name in frame)


def test_read_keeps_unparsable_column_as_text(river, tmp_path, caplog):
    river.astype({"flow": object}).replace(river.flow[4], "3.o1").to_csv(
        tmp_path / "a.csv", index=False
    )
    assert thalweg.read(tmp_path / "a.csv").flow[4] == "3.o1"
    assert '"flow" is left as text' in caplog.text
    assert np.isnan(thalweg.read(tmp_path / "a.csv", missing="3.o1").flow[4])


def test_study_files_match_cli(river_file, tmp_path):
    arguments = "--target COD --models gbm,ngboost --drop-order flow,source --where flow>2 --seed 4"
    settings = "--set gbm.max_depth=2,3 --set ngboost.n_estimators=20 --split random:0.8 --cv 2"
    run_thalweg(
        "study", river_file, *arguments.split(), *settings.split(), "--out", tmp_path / "theirs"
    )
    actual = thalweg.study(
        river_file,
        target="COD",
        models=["gbm", "ngboost"],
        drop_order="flow,source",
        where="flow>2",
        seed=4,
        set={"gbm": {"max_depth": [2, 3]}, "ngboost.n_estimators": 20},
        split="random:0.8",
        cv=2,
        threads=1,
        out=tmp_path / "ours",
    )
    assert strip_timings(actual.files) == strip_timings(thalweg.Study(tmp_path / "theirs").files)
    np.testing.assert_array_equal(
        actual.metrics.value, read_csv(tmp_path / "ours/metrics.csv").value
    )


def test_keywords_override_a_study_file():
    study = thalweg.study(EXAMPLES / "cod.toml", models="linear", drop_order=[], cv=2)
    assert set(study.scores().model) == {"linear", "mean", "persistence"}
    assert study.scores().input_set.max() == 1


@pytest.mark.parametrize("kind", ["pandas", "polars"])
def test_frame_and_file_give_same_metrics(kind, river, river_file, study):
    frame = river if kind == "pandas" else pl.read_csv(river_file)
    frame_study = thalweg.study(frame, target="COD", models=["xgboost", "linear"], cv=3)
    pd.testing.assert_frame_equal(frame_study.metrics, study.metrics)


def test_datetime_index_is_used_as_time_column(river):
    time_indexed = river.set_index(pd.date_range("2020", periods=len(river)))
    study = thalweg.study(time_indexed, target="COD", models="linear", validate=time_indexed[:20])
    assert set(study.metrics.split) == {"time:0.7"}
    assert study.predictions.time.max() == time_indexed.index[-1]
    assert len(set(study.metrics.part)) == 4


def test_saved_frame_study_can_be_rerun(river, tmp_path):
    study = pickle.loads(pickle.dumps(thalweg.study(river, target="COD", models="gbm")))
    study.save(tmp_path / "saved")
    run_thalweg("study", tmp_path / "saved/study.toml", "--out", tmp_path / "again")
    assert (tmp_path / "again/metrics.csv").read_bytes() == study.files["metrics.csv"]


def test_save_overwrites_only_output_of_same_command(study, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    thalweg.study(simulate_samples(40, seed=3), "COD", models="linear", out="~/cod")
    with pytest.raises(thalweg.InputError, match="no exploration made it"):
        thalweg.explore(simulate_samples(20, seed=3)).save("~/cod")
    dependent_study = thalweg.study(
        "~/cod/predictions.csv", "observed", inputs="predicted", models="linear"
    )
    with pytest.raises(thalweg.InputError, match="is an input"):
        dependent_study.save("~/cod")
    study.save("~/cod")
    assert thalweg.Study(tmp_path / "cod").files["metrics.csv"] == study.files["metrics.csv"]


def test_save_writes_same_study_file_as_cli(river_file, tmp_path):
    arguments = ["--target", "COD", "--models", "gbm", "--cv", 0]
    run_thalweg("study", river_file, *arguments, "--out", tmp_path / "nested/expected")
    thalweg.study(river_file, "COD", models="gbm", cv=0).save(tmp_path / "nested/actual")
    expected = (tmp_path / "nested/expected/study.toml").read_text()
    assert (tmp_path / "nested/actual/study.toml").read_text() == expected
    thalweg.Study(tmp_path / "nested/expected").save(tmp_path / "moved")
    thalweg.Study(tmp_path / "moved").save(tmp_path / "nested/actual")
    assert (tmp_path / "nested/actual/study.toml").read_text() == expected


def test_study_directory_is_input_that_only_an_identical_study_replaces(study, tmp_path):
    study.save(tmp_path / "cod")
    repeated_study = thalweg.study(tmp_path / "cod")
    assert repeated_study.files["metrics.csv"] == study.files["metrics.csv"]
    repeated_study.save(tmp_path / "cod")
    with pytest.raises(thalweg.InputError, match="is an input"):
        thalweg.study(tmp_path / "cod", cv=2).save(tmp_path / "cod")
    with pytest.raises(thalweg.InputError, match="is an input"):
        thalweg.study(tmp_path / "cod", cv=2, out=tmp_path / "cod")


def test_file_name_is_rejected_as_output_directory(study, river_file, tmp_path):
    with pytest.raises(thalweg.InputError, match="names a directory"):
        study.save(tmp_path / "cod.xlsx")
    with pytest.raises(thalweg.InputError, match="names a directory"):
        thalweg.explore(river_file, out=tmp_path / "overview.html")


def test_function_generated_from_registry_matches_declared_function():
    data = EXAMPLES / "index_simulated.csv"
    compute_index = make_analysis_function("index")
    assert "reweight" in inspect.signature(compute_index).parameters
    pd.testing.assert_frame_equal(
        compute_index(data, index="geometric5").read_table("index"),
        thalweg.index(data, "geometric5").table,
    )


def test_figures_writes_image_files(study, tmp_path):
    study.save(tmp_path)
    figure_paths = thalweg.figures(tmp_path, kind="taylor", format=["svg", "pdf"], font_size=7)
    assert {path.name: path.read_bytes()[:4] for path in figure_paths}["taylor.pdf"] == b"%PDF"
    assert {path.name for path in figure_paths} == {"taylor.svg", "taylor.pdf", "captions.txt"}
    with pytest.raises(thalweg.InputError, match="taylor"):
        thalweg.figures(tmp_path, kind="tailor")


def test_predictions_keep_frame_index(study, river):
    new_samples = river.sample(6, random_state=1)
    new_samples.iloc[2] = np.nan
    predictions = study.model.predict(new_samples)
    assert list(predictions.index) == list(new_samples.index.delete(2))
    assert list(study.model.explain(new_samples).index.unique()) == list(predictions.index)
    last_row = new_samples.iloc[-1]
    assert (
        study.model.predict(last_row).predicted[last_row.name]
        == predictions.predicted[last_row.name]
    )
    assert study.model.predict(dict(last_row)).predicted[0] == predictions.predicted[last_row.name]
    assert "" in set(predictions["flags"])
    time_indexed = new_samples.set_index(pd.date_range("2020", periods=6, name="date"))
    assert list(study.model.predict(time_indexed).date) == list(time_indexed.index)


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame])
def test_frame_decimals_are_not_parsed_as_thousands(kind):
    frame = kind({"TOC": [1.234, None, 12.345], "TP": ["<0,05", "0,12", "0,3"]})
    for options in ({}, {"decimal": "comma"}):
        np.testing.assert_array_equal(thalweg.read(frame, **options).TOC, [1.234, np.nan, 12.345])


def test_scores_pivots_pooled_metrics(study):
    scores = study.scores().set_index("model")
    test = study.predictions.query("model == 'xgboost' and part == 'test'")
    assert scores.rmse["xgboost"] == pytest.approx(
        np.sqrt(((test.predicted - test.observed) ** 2).mean())
    )
    assert scores.chosen.idxmax() == study.model.winners.model[0]


def test_group_names_round_trip(river):
    station_samples = river.assign(station=["0012", "-1 m", "=A"] * 100)
    study = thalweg.study(station_samples, target="COD", by="station", models="linear")
    assert set(study.metrics.group) == set(station_samples.station)
    assert list(study.model.predict(station_samples).station) == list(station_samples.station)


def test_predictions_include_location_and_numeric_coordinates(study, river):
    wells = river.head(3).assign(District="North", Longitude=[-71.5, -71.25, -71.125])
    for frame in (study.model.predict(wells), study.model.explain(wells)):
        assert set(frame["District"]) == {"North"}
        assert list(frame["Longitude"].unique()) == list(wells["Longitude"])
        assert frame["row"].nunique() == len(wells)


def test_integer_station_ids_survive_missing_values(river):
    station_samples = river.assign(station=[7, 12, np.nan] * 100)
    study = thalweg.study(station_samples, target="COD", by="station", models="linear")
    assert {"7", "12"} <= set(study.metrics.group)


def test_loaded_model_matches_cli(study, tmp_path):
    study.save(tmp_path / "cod")
    new_samples = simulate_samples(30, seed=9).drop(columns="COD")
    new_samples.to_csv(tmp_path / "new.csv", index=False)
    model = pickle.loads(pickle.dumps(thalweg.load(tmp_path / "cod")))
    for command, columns in [("predict", ["predicted", "lower", "upper"]), ("explain", ["shap"])]:
        run_thalweg(command, tmp_path / "cod", tmp_path / "new.csv", "-o", tmp_path / "theirs.csv")
        actual = getattr(model, command)(new_samples)
        np.testing.assert_array_equal(actual[columns], read_csv(tmp_path / "theirs.csv")[columns])


def test_explore_and_index_files_match_cli(tmp_path):
    data = EXAMPLES / "index_simulated.csv"
    run_thalweg("explore", data, "--neighbours", 8, "--out", tmp_path / "explored")
    exploration = thalweg.explore(data, neighbours=8)
    assert exploration.files == thalweg.Exploration(tmp_path / "explored").files
    assert len(exploration.samples) == len(pd.read_csv(data))
    run_thalweg("index", data, "--index", "geometric5", "--out", tmp_path / "index")
    index_result = thalweg.index(data, index="geometric5")
    assert index_result.files == thalweg.Index(tmp_path / "index").files
    assert index_result.table.geometric5.between(0, 100).sum() > 100


@pytest.mark.parametrize(
    ("options", "arguments"),
    [
        ({"target": "CDO"}, "--target CDO"),
        ({"target": "COD", "cv": -1}, "--target COD --cv -1"),
        ({"target": "COD", "date_order": "x"}, "--target COD --date-order x"),
        ({"target": "COD", "set": "gbm.depth=2"}, "--target COD --set gbm.depth=2"),
        ({"target": "COD", "threads": -1}, "--target COD --threads -1"),
    ],
)
def test_input_error_message_matches_cli(options, arguments, river_file):
    with pytest.raises(thalweg.InputError) as raised:
        thalweg.study(river_file, **options)
    assert (
        f"thalweg: {raised.value}\n"
        == run_thalweg("study", river_file, *arguments.split(), status=2).stderr
    )


def test_input_error_names_frame_and_leaves_no_files(river, tmp_path):
    with pytest.raises(thalweg.InputError, match=r'no option "targt".*"target"'):
        thalweg.study(river, targt="COD", out=tmp_path)
    with pytest.raises(thalweg.InputError, match=r"^The frame given as data"):
        thalweg.study(river, target="BOD", out=tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_every_flag_is_a_keyword():
    for name, command in [("study", "study"), ("explore", "explore"), ("read", "tidy")]:
        flags = set(
            re.findall(r"^  (?:\S+,)?--([\w-]+)", run_thalweg(command, "--help").stdout, re.M)
        )
        keywords = {
            key.replace("_", "-") for key in inspect.signature(getattr(thalweg, name)).parameters
        }
        assert len(flags) > 10
        assert flags - {"help", "output"} <= keywords


def test_long_study_shows_progress_and_stops_on_ctrl_c(river, study, tmp_path, capsys):
    """The study would take hours. The interrupting thread runs only if it releases the GIL."""

    def interrupt_after_progress():
        while " steps" not in capsys.readouterr().err:
            threading.Event().wait(0.05)
        _thread.interrupt_main()

    study.save(tmp_path)
    previous_files = thalweg.Study(tmp_path).files
    threading.Thread(target=interrupt_after_progress, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        thalweg.study(river, target="COD", repeats=1000, tune=True, progress=True, out=tmp_path)
    assert_worker_threads_exit()
    assert thalweg.Study(tmp_path).files == previous_files


def test_figure_renders_in_notebook_iframe(study, tmp_path):
    assert "<iframe" in study._repr_html_()
    assert {"scatter", "taylor"} <= set(study.figures)
    page = tmp_path / "figure.html"
    page.write_text(study.figure("scatter").html)
    flags = "--headless --disable-gpu --no-first-run --disable-background-networking --dump-dom"
    arguments = [
        "chromium",
        *flags.split(),
        "--virtual-time-budget=20000",
        f"--user-data-dir={tmp_path}",
    ]
    if os.geteuid() == 0:
        arguments.append("--no-sandbox")
    rendered_html = subprocess.run(
        [*arguments, page.as_uri()], capture_output=True, text=True, check=True
    ).stdout
    body = rendered_html[rendered_html.index("<main>") : rendered_html.index("</main>")]
    assert set(re.findall(r'data-figure="(\w+)"', body)) == {"scatter"}
    assert "<svg" in body
    with pytest.raises(thalweg.InputError, match='"taylor"'):
        study.figure("tailor")


def test_cli_starts_without_importing_numpy():
    arguments = [sys.executable, "-X", "importtime", "-m", "thalweg", "--version"]
    process = subprocess.run(arguments, capture_output=True, text=True, check=True)
    assert process.stdout == f"thalweg {thalweg.__version__}\n"
    assert "numpy" not in process.stderr
