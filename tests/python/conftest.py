import os
import re
import signal
import subprocess
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import thalweg
from thalweg.__main__ import PROGRAM

EXAMPLES = Path(__file__).parents[2] / "examples"
INPUTS = ["turbidity", "conductivity", "flow", "source"]
API_TOKEN = "a-token-for-these-tests"

# A shell's background job starts with SIGINT ignored, which would make the Ctrl-C tests hang.
signal.signal(signal.SIGINT, signal.default_int_handler)


def run_thalweg(*arguments: object, status: int = 0) -> subprocess.CompletedProcess[str]:
    """Runs the executable with `arguments` and asserts that its exit code is `status`."""
    process = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True)
    assert process.returncode == status, process.stderr
    return process


def read_csv(path: object) -> pd.DataFrame:
    return pd.read_csv(path)


def simulate_samples(row_count: int, seed: int) -> pd.DataFrame:
    """Generates a skewed target, numeric features with missing values, and a 12-level category."""
    generator = np.random.default_rng(seed)
    source_codes = generator.integers(12, size=row_count)
    frame = pd.DataFrame(
        {
            "turbidity": generator.lognormal(1, 0.8, row_count),
            "conductivity": generator.uniform(200, 900, row_count),
            "flow": generator.uniform(1, 50, row_count),
            "source": pd.Categorical(
                [f"{'Well' if k % 2 else 'spring'} {chr(65 + k)}" for k in source_codes]
            ),
        }
    )
    expected_cod = frame.turbidity**0.8 * (frame.conductivity / 300) * (1 + source_codes % 3 / 2)
    frame["COD"] = expected_cod * generator.lognormal(0, 0.15, row_count)
    frame.loc[generator.random(row_count) < 0.1, "turbidity"] = np.nan
    frame.loc[generator.random(row_count) < 0.05, "source"] = np.nan
    return frame


def make_small_estimator(name: str, **parameters: object):
    """Returns the estimator class `name`, instantiated with few trees so that it fits quickly."""
    estimator = getattr(thalweg, name)()
    default_parameters = estimator.get_params()
    tree_count_parameter = next(
        (key for key in ("iterations", "max_iter", "n_estimators") if key in default_parameters),
        None,
    )
    overrides = {tree_count_parameter: 30} if tree_count_parameter else {}
    if name.startswith("NGB"):
        overrides["learning_rate"] = 0.1
    return estimator.set_params(**overrides | parameters)


@pytest.fixture(scope="session")
def river() -> pd.DataFrame:
    return simulate_samples(300, seed=1)


@pytest.fixture(scope="session")
def river_file(river, tmp_path_factory) -> Path:
    path = tmp_path_factory.mktemp("data") / "river.csv"
    river.to_csv(path, index=False)
    return path


@pytest.fixture(scope="session")
def api(tmp_path_factory):
    """Starts a server for the test session and yields the base URL of its API."""
    arguments = [
        PROGRAM,
        "serve",
        "--port",
        "0",
        "--workspace",
        tmp_path_factory.mktemp("workspace"),
    ]
    environment = os.environ | {"THALWEG_TOKEN": API_TOKEN}
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, env=environment) as server:
        try:
            yield server.stderr.readline().split()[-1] + "api"
        finally:
            server.terminate()


def strip_timings(files: dict[str, bytes]) -> dict[str, bytes]:
    """Removes what may differ between two runs of a study: timings and the data's directory."""
    volatile_pattern = rb'_seconds":[^,}]+|[\d.,]+ ms|(?<=\ndata = \[").*/'
    return {name: re.sub(volatile_pattern, b"", content) for name, content in files.items()}


def assert_worker_threads_exit() -> None:
    """Asserts that all worker threads exit, as they must after Ctrl-C."""
    for thread in threading.enumerate():
        if thread.name.startswith("thalweg"):
            thread.join(60)
            assert not thread.is_alive()
