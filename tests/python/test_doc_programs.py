"""Runs the documentation's Python and curl examples verbatim."""

import json
import re
import shlex
import subprocess

import pytest
from conftest import API_TOKEN, EXAMPLES, run_thalweg
from distributed import Client


def extract_code_blocks(page: str, language: str) -> list[str]:
    text = (EXAMPLES.parent / "docs" / page).read_text()
    code_blocks = re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)
    assert code_blocks
    return code_blocks


@pytest.fixture(autouse=True)
def working_directory_with_examples(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    monkeypatch.chdir(tmp_path)


def test_python_page_examples_run(tmp_path):
    cluster_options = {"dashboard_address": None, "local_directory": str(tmp_path)}
    with Client(processes=False, protocol="tcp", host="127.0.0.1", **cluster_options) as client:
        namespace = {"client": client}
        for block in extract_code_blocks("python.md", "python"):
            exec(block, namespace)
    assert namespace["model"].score(namespace["X"][250:], namespace["y"][250:]) > 0.5
    assert (tmp_path / "rivers/report.html").exists()


def test_result_file_page_examples_run(capsys):
    run_thalweg(
        "study", "examples/cod_simulated.csv", "--target", "COD", "--models", "gbm", "--out", "cod"
    )
    exec("".join(extract_code_blocks("result-file.md", "python")), {})
    assert capsys.readouterr().out.startswith("gbm ")


def test_onnx_page_examples_run():
    for line in "".join(extract_code_blocks("onnx.md", "sh")).splitlines():
        run_thalweg(*shlex.split(line)[1:])
    namespace = {}
    exec("".join(extract_code_blocks("onnx.md", "python")), namespace)
    assert namespace["lower"] < namespace["predicted"] < namespace["upper"]


def test_api_page_examples_run(api, monkeypatch):
    script, count = re.subn(r"http://\S+/api", api, "".join(extract_code_blocks("api.md", "sh")))
    assert count == 1
    monkeypatch.setenv("THALWEG_TOKEN", API_TOKEN)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    arguments = ["bash", "-euo", "pipefail", "-c", script]
    response = subprocess.run(arguments, capture_output=True, check=True, timeout=300).stdout
    [prediction] = json.loads(response)["predictions"]
    assert prediction["lower"] < prediction["predicted"] < prediction["upper"]
    assert 0 < prediction["breach"] < 1
