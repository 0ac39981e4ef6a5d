"""Edge-case tables give finite results or a clear error in Python, the HTTP API, watch and ONNX."""

import io
import json
import subprocess
import time
import urllib.error
import urllib.request
from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
import thalweg
from conftest import API_TOKEN, INPUTS, make_small_estimator, simulate_samples
from test_onnx import run_onnx
from thalweg.__main__ import PROGRAM

OPTIONS = {"target": "COD", "models": "lightgbm,linear", "cv": 2, "limit": 9}
TOO_LARGE_MESSAGE = "past the largest size"


@dataclass
class Case:
    frame: pd.DataFrame
    study_error: str = ""  # Expected error message substring; empty if the study must succeed.
    model_error: str = ""


def simulate_time_series(row_count: int) -> pd.DataFrame:
    return simulate_samples(row_count, seed=2).assign(date=pd.date_range("2020", periods=row_count))


def make_cases() -> dict[str, Case]:
    baseline, generator = simulate_time_series(40), np.random.default_rng(0)
    is_test_row = baseline.index >= 28
    wide = simulate_time_series(20).join(
        pd.DataFrame(generator.normal(size=(20, 60))).add_prefix("x")
    )
    names = ["".join(name) for name in generator.choice(list("abcdefghijklm"), (5000, 3))]
    return {
        "five rows": Case(simulate_time_series(5), "too few rows"),
        "a constant target": Case(baseline.assign(COD=7.0), "nothing to learn"),
        "all non-detects": Case(baseline.assign(COD="<2", flow="<2"), "is a detected one"),
        "huge values": Case(
            baseline.assign(flow=baseline.flow * 1e300), TOO_LARGE_MESSAGE, TOO_LARGE_MESSAGE
        ),
        "one date": Case(baseline.assign(date=baseline.date[0])),
        "an input only in the test rows": Case(
            baseline.assign(flow=baseline.flow.where(is_test_row))
        ),
        "more inputs than rows": Case(wide),
        "thousands of categories": Case(
            simulate_time_series(5000).assign(source=pd.Categorical(names))
        ),
    }


CASES = make_cases()


@pytest.fixture(params=CASES)
def case(request) -> Case:
    return CASES[request.param]


@pytest.fixture(scope="module")
def baseline_study(tmp_path_factory):
    """The output directory of a study of ordinary data, unrelated to the edge cases."""
    directory = tmp_path_factory.mktemp("usual")
    thalweg.study(simulate_time_series(150), out=directory, **OPTIONS)
    return directory


def expect_input_error(expected_message: str):
    return (
        pytest.raises(thalweg.InputError, match=expected_message)
        if expected_message
        else nullcontext()
    )


def assert_finite(values) -> None:
    values = np.asarray(values, float)
    assert values.size > 0
    assert np.isfinite(values).all()


def request_json(url: str, body: object = None) -> dict:
    content = body if isinstance(body, bytes | None) else json.dumps(body).encode()
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    opener.addheaders = [("Authorization", f"Bearer {API_TOKEN}")]
    try:
        with opener.open(url, content) as response:
            return json.load(response)
    except urllib.error.HTTPError as error:
        assert error.code == 400
        return json.load(error)


def upload_frame(api: str, frame: pd.DataFrame) -> dict:
    return {
        "files": [request_json(f"{api}/files?name=a.csv", frame.to_csv(index=False).encode())["id"]]
    }


def run_study_job(api: str, frame: pd.DataFrame) -> dict:
    job = request_json(f"{api}/studies", upload_frame(api, frame) | {"options": OPTIONS})
    while job["state"] in ("queued", "running"):
        time.sleep(0.02)
        job = request_json(f"{api}/studies/{job['id']}")
    return job


@pytest.fixture(scope="module")
def served_study_url(api) -> str:
    return f"{api}/studies/{run_study_job(api, simulate_time_series(150))['id']}"


def test_study_and_onnx_export_give_finite_values_or_input_error(case, tmp_path):
    assert len(thalweg.read(case.frame)) == len(case.frame)
    with expect_input_error(case.study_error):
        model = thalweg.study(case.frame, **OPTIONS).model
        predictions = model.predict(case.frame)
        assert_finite(predictions.predicted)
        model.export(tmp_path / "model.onnx")
        exported = run_onnx(tmp_path / "model.onnx", case.frame.astype({"source": object}))
        undated_predictions = model.predict(case.frame.drop(columns="date"))
        np.testing.assert_allclose(exported["predicted"], undated_predictions.predicted, rtol=1e-9)


def test_baseline_model_gives_finite_values_or_input_error(case, baseline_study):
    with expect_input_error(case.model_error):
        assert_finite(
            thalweg.load(baseline_study).predict(case.frame)[["predicted", "lower", "upper"]]
        )
    with expect_input_error(case.model_error):
        assert_finite(thalweg.load(baseline_study).explain(case.frame[:40]).shap)


def test_every_regressor_gives_finite_values_or_input_error(case):
    frame = thalweg.read(case.frame[:1500], non_detects="half").astype({"source": "category"})
    X = frame[[*INPUTS, *frame.filter(like="x")]]
    for name in filter(lambda name: name.endswith(("Regressor", "SVR")), thalweg.__all__):
        with expect_input_error(case.model_error):
            assert_finite(make_small_estimator(name).fit(X, frame.COD).predict(X))


def test_watch_outputs_finite_values_for_every_row(case, baseline_study):
    feed = case.frame.to_csv(index=False).encode()
    process = subprocess.run(
        [PROGRAM, "watch", baseline_study], input=feed, capture_output=True, check=True
    )
    lines = pd.read_csv(io.BytesIO(process.stdout))
    assert len(lines) == len(case.frame)
    assert_finite(lines[["predicted", "lower", "upper", "probability:breach", "recent_rmse"]])
    assert lines["flags"].astype(str).str.contains("unreadable").all() == bool(case.model_error)


def test_http_api_returns_finite_values_or_error(case, api, served_study_url):
    job = run_study_job(api, case.frame)
    assert job["state"] == ("failed" if case.study_error else "done")
    assert case.study_error in " ".join(job["messages"])
    rows = json.loads(case.frame.to_json(orient="records", date_format="iso"))
    for body, expected_message in [
        (upload_frame(api, case.frame), TOO_LARGE_MESSAGE),
        ({"rows": rows}, "cannot be read"),
    ]:
        response = request_json(f"{served_study_url}/predict", body)
        if case.model_error:
            assert expected_message in response["error"]
        else:
            assert_finite(pd.DataFrame(response["predictions"])[["predicted", "upper", "breach"]])
