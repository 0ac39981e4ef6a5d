"""Tests input size limits, under resource limits on memory and CPU time.

Input that exceeds a size limit must be rejected, and input within it must be read. The resource
limits are generous: they detect unbounded growth and do not measure speed.
"""

import gzip
import io
import json
import subprocess
import zipfile

import pytest
from conftest import EXAMPLES, run_thalweg
from thalweg.__main__ import PROGRAM

RIVER_FILE = EXAMPLES / "cod_simulated.csv"
STUDY_ARGUMENTS = ["study", RIVER_FILE, "--target", "COD"]
MEGABYTE = 1 << 20


@pytest.fixture
def run_limited(tmp_path):
    def run_with_limits(*arguments, gigabytes=1):
        limit_command = ["prlimit", f"--as={gigabytes << 30}", "--cpu=30"]
        arguments = [*limit_command, PROGRAM, *arguments, "--threads", "2"]
        return subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True)

    return run_with_limits


def make_zip(members: dict[str, str | bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def make_ods(rows: str) -> bytes:
    return make_zip({"content.xml": f"<document><table>{rows}</table></document>"})


def make_repeated_cells(row_count: int, column_count: int) -> str:
    cell = f'<table-cell number-columns-repeated="{column_count}"><p>1</p></table-cell>'
    return f'<table-row number-rows-repeated="{row_count}">{cell}</table-row>'


def make_billion_laughs_xml() -> str:
    entities = "".join(f'<!ENTITY a{i + 1} "{f"&a{i};" * 10}">' for i in range(12))
    return f'<!DOCTYPE d [<!ENTITY a0 "ha">{entities}]><d>&a12;</d>'


def make_long_format_csv(count: int) -> str:
    return "station,parameter,value\n" + "".join(f"s{i},p{i},1\n" for i in range(count))


OVERSIZED_FILES = {
    "gzip": (lambda: gzip.compress(b"1,2\n" * MEGABYTE) * 300, "expands past"),
    "zip": (lambda: make_zip({"a.csv": b"0" * 80 * MEGABYTE}), "expands past"),
    "zips in zips": (lambda: make_zip({"a.zip": make_zip({"a.csv": "pH\n7\n"})}), "holds no table"),
    "repeated rows": (lambda: make_ods(make_repeated_cells(10**6, 200)), "expands past"),
    "repeated columns": (lambda: make_ods(make_repeated_cells(1, 10**9)), "16384 columns"),
    "deep XML": (lambda: make_ods("<a>" * 10**6), "levels of XML"),
    "entities": (
        lambda: make_zip({"content.xml": make_billion_laughs_xml()}),
        "defines its own terms",
    ),
    "columns": (lambda: ("a," * 10**6 + "\n1\n").encode(), "16384 columns"),
    "cells": (lambda: ("a," * 16_000 + "\n" + "1,2\n" * 20_000).encode(), "million cells"),
    "parameters": (lambda: make_long_format_csv(20_000).encode(), "16384 parameters"),
    "cells once pivoted": (lambda: make_long_format_csv(16_000).encode(), "million cells"),
}


def assert_input_error(process, expected_message: str) -> None:
    assert process.returncode == 2, process.stderr
    assert expected_message in process.stderr


@pytest.mark.parametrize("name", OVERSIZED_FILES)
def test_rejects_table_exceeding_limit(name, run_limited, tmp_path):
    make_content, expected_message = OVERSIZED_FILES[name]
    (tmp_path / "table").write_bytes(make_content())
    assert_input_error(run_limited("inspect", "table"), expected_message)


@pytest.mark.parametrize(
    "arguments",
    [["inspect", "big"], ["study", "big.toml"], ["predict", "big", RIVER_FILE]],
    ids=str,
)
def test_rejects_file_exceeding_max_size(arguments, run_limited, tmp_path):
    with (tmp_path / arguments[1]).open("wb") as sparse_file:
        sparse_file.truncate(2001 * MEGABYTE)
    assert_input_error(run_limited(*arguments), "2000 MB")


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [("a = " + "[" * 10**6, "nested"), ("a." * 10**6 + "a = 1", "20000 dots")],
    ids=["lists", "tables"],
)
def test_rejects_deeply_nested_study_file(text, expected_message, run_limited, tmp_path):
    (tmp_path / "deep.toml").write_text(text)
    assert_input_error(run_limited("study", "deep.toml"), expected_message)


def format_number_list(count: int, unit: str = "") -> str:
    return ",".join(f"{number + 1}{unit}" for number in range(count))


OVERSIZED_OPTIONS = {
    "formula": (["--derive", "x=" + "(" * 50_000 + "TOC" + ")" * 50_000], "1000 characters"),
    "lags": (["--lags", format_number_list(9000, "d")], "5000 columns"),
    "duration": (["--lags", "999999999w"], "century"),
    "classes": (["--classes", format_number_list(30)], "20"),
    "folds": (["--cv", "1000000"], "100"),
    "trees": (["--set", "gbm.n_estimators=1000000000"], "100000"),
    "grid": (
        [
            "--set",
            f"gbm.min_samples_leaf={format_number_list(999)}",
            "--set",
            f"gbm.max_depth={format_number_list(30)}",
        ],
        "10000",
    ),
}


@pytest.mark.parametrize("name", OVERSIZED_OPTIONS)
def test_rejects_option_exceeding_limit(name, run_limited):
    arguments, expected_message = OVERSIZED_OPTIONS[name]
    assert_input_error(run_limited(*STUDY_ARGUMENTS, *arguments), expected_message)


@pytest.mark.parametrize(("row_count", "column_count"), [(20, 16_384), (2_000_000, 5)])
def test_reads_table_within_limits(row_count, column_count, run_limited, tmp_path):
    header = ",".join(f"x{column}" for column in range(column_count))
    (tmp_path / "table.csv").write_text(
        header + "\n" + (format_number_list(column_count, ".5") + "\n") * row_count
    )
    process = run_limited("inspect", "table.csv", "--json")
    assert process.returncode == 0, process.stderr
    inspection = json.loads(process.stdout)
    assert (inspection["rows"], len(inspection["columns"])) == (row_count, column_count)


def test_out_of_memory_reports_error_message(run_limited, tmp_path):
    with (tmp_path / "big").open("wb") as sparse_file:
        sparse_file.truncate(1500 * MEGABYTE)
    process = run_limited("inspect", "big")
    assert process.returncode == 1
    assert "not enough memory" in process.stderr


def test_study_runs_within_memory_limit_and_figures_reports_required_memory(run_limited, tmp_path):
    assert run_limited(*STUDY_ARGUMENTS, "--out", "cod").returncode == 0
    figure_arguments = ["figures", "cod", "--kind", "taylor"]
    assert_input_error(run_limited(*figure_arguments, gigabytes=4), "Raise that to 6291456")
    assert run_limited(*figure_arguments, gigabytes=6).returncode == 0
    assert run_thalweg("predict", tmp_path / "cod", RIVER_FILE).stdout.count("\n") > 100
