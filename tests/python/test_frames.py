"""Tests that a data frame is read from memory as its CSV file is read from disk."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
import thalweg
from conftest import run_thalweg

TIMES = pd.date_range("2021-03-27 09:30", periods=4, freq="D")
SAMPLES = pd.DataFrame(
    {
        "station": pd.Categorical(["007", None, "Río Alto, upper reach", "=A"]),
        "TP (mg/L)": ["<0.05", 0.12, None, "ND"],
        "DO (mg/L)": [8.0, np.nan, 1 / 3, 1e-7],
        "pH": np.array([7.1, 7.25, np.nan, 8], np.float32),
        "E. coli": pd.array([120, None, 3, 4], "Int16"),
        "raining": [True, False, False, True],
    }
)
FRAMES = {
    "types": SAMPLES,
    "slice": SAMPLES[1:],
    "concatenated": pd.concat([SAMPLES[:2], SAMPLES[2:]]).astype({"TP (mg/L)": str}),
    "dates": SAMPLES.assign(date=TIMES.normalize()),
    "date objects": SAMPLES.assign(date=TIMES.date),
    "times": SAMPLES.assign(time=TIMES.insert(1, pd.NaT)[:4].as_unit("ns")),
    "times before 1970": SAMPLES.assign(time=TIMES - pd.DateOffset(years=60)),
    "daylight saving": SAMPLES.assign(time=TIMES.tz_localize("Europe/Madrid")),
    "fixed offset": SAMPLES.assign(time=TIMES.tz_localize("-03:30")),
    "UTC": SAMPLES.assign(time=TIMES.tz_localize("UTC")),
    "named index": SAMPLES.set_index(TIMES.rename("sampled")),
    "two index levels": SAMPLES.assign(date=TIMES).set_index(["station", "date"]),
    "repeated header": pd.concat([SAMPLES, SAMPLES["pH"] + 1], axis=1),
    "numeric categories": SAMPLES.assign(station=pd.Categorical([7, 12, None, 7])),
    "empty column": SAMPLES.assign(flow=None),
    "units row": pd.DataFrame({("TP", "mg/L"): [0.1, 0.2], ("Tw", "°C"): [4.5, 6.0]}),
}


@pytest.mark.parametrize("name", FRAMES)
def test_pandas_frame_is_read_as_its_file(name, tmp_path):
    frame = FRAMES[name]
    frame.to_csv(tmp_path / "frame.csv", index=any(frame.index.names))
    actual, expected = thalweg.read(frame), thalweg.read(tmp_path / "frame.csv")
    pd.testing.assert_frame_equal(actual, expected, check_exact=True)
    assert actual.attrs == expected.attrs


def test_polars_frame_is_read_as_its_file(tmp_path):
    frame = pl.DataFrame(
        {
            "station": pl.Series(["A", "B", None, "A"], dtype=pl.Categorical),
            "date": TIMES.date.tolist(),
            "time": [datetime.time(9, 30 + minute) for minute in range(4)],
            "note": ["calm", "longer than twelve bytes", None, ""],
            "ORP (mV)": [Decimal("-0.005"), Decimal("1.234"), None, Decimal("250.000")],
            "flow": None,
        }
    )
    frame = pl.concat([frame[:1], frame[1:]], rechunk=False)
    frame.write_csv(tmp_path / "frame.csv")
    pd.testing.assert_frame_equal(thalweg.read(frame), thalweg.read(tmp_path / "frame.csv"))


def test_unsupported_or_empty_frame_raises_input_error():
    with pytest.raises(thalweg.InputError, match='"depths" has the unsupported Arrow format'):
        thalweg.read(pl.DataFrame({"pH": [7.0], "depths": [[1, 2]]}))
    for frame in (pd.DataFrame(), SAMPLES[:0]):
        with pytest.raises(thalweg.InputError, match=r"^The frame given as data"):
            thalweg.read(frame)


def test_study_writes_frames_that_rerun_it(river, tmp_path):
    river = river.set_index(pd.date_range("2020", periods=len(river), tz="Asia/Seoul"))
    river.iloc[5] = np.nan
    options = {"models": "linear", "validate": river[:20], "out": tmp_path / "first"}
    study = thalweg.study(river, "COD", **options)
    run_thalweg("study", tmp_path / "first/study.toml", "--out", tmp_path / "again")
    assert (tmp_path / "again/predictions.csv").read_bytes() == study.files["predictions.csv"]
    saved = pd.read_csv(next(tmp_path.glob("first/*/data.csv")))
    np.testing.assert_allclose(saved.COD, river.COD)
