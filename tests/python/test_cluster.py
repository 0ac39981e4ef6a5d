"""Tests of studies on a Dask cluster: a scheduler and two worker processes on loopback."""

import os
import signal

import pandas as pd
import pytest
import thalweg
from conftest import simulate_samples, strip_timings
from distributed import Client, LocalCluster
from thalweg import _cluster

STATION_COUNT = 12
OPTIONS = {"target": "COD", "by": "station", "models": "catboost,blend", "cv": 2, "limit": 9}


@pytest.fixture(scope="module")
def network_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("network") / "network.csv"
    station_frames = [
        simulate_samples(60, seed).assign(station=f"S{seed}") for seed in range(STATION_COUNT)
    ]
    pd.concat([*station_frames, simulate_samples(3, 99).assign(station="too small")]).to_csv(
        path, index=False
    )
    return path


@pytest.fixture(scope="module")
def local_files(network_file):
    return strip_timings(thalweg.study(network_file, **OPTIONS).files)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    scratch_directory = str(tmp_path_factory.mktemp("dask"))
    with (
        LocalCluster(n_workers=2, local_directory=scratch_directory, **settings) as cluster,
        Client(cluster) as connected_client,
    ):
        yield connected_client


def patch_checkpoint_callback(monkeypatch, callback):
    """Calls `callback(checkpoint_count)` after each checkpoint is saved."""
    original_save = _cluster.CheckpointStore.save

    def save_and_notify(self, analysis_index, content):
        original_save(self, analysis_index, content)
        callback(len(self.paths))

    monkeypatch.setattr(_cluster.CheckpointStore, "save", save_and_notify)


def make_interrupt_callback(count):
    def interrupt(checkpoint_count):
        if checkpoint_count == count:
            raise KeyboardInterrupt

    return interrupt


def test_interrupted_study_resumes_from_checkpoints(
    client, network_file, local_files, tmp_path, monkeypatch
):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch_checkpoint_callback(patch, make_interrupt_callback(8))
        thalweg.study(network_file, client=client, out=tmp_path, **OPTIONS)
    truncated_checkpoint = next(tmp_path.glob("unfinished-*/*.part"))
    truncated_checkpoint.write_bytes(truncated_checkpoint.read_bytes()[:-5])
    counts = []
    patch_checkpoint_callback(monkeypatch, counts.append)
    resumed = thalweg.study(network_file, client=client, out=tmp_path, **OPTIONS)
    assert counts == list(range(8, STATION_COUNT + 1))
    assert strip_timings(resumed.files) == local_files
    assert {path.name for path in tmp_path.iterdir()} == set(local_files)


def test_changed_options_invalidate_checkpoints(client, network_file, tmp_path, monkeypatch):
    options = OPTIONS | {"models": "gbm"}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch_checkpoint_callback(patch, make_interrupt_callback(3))
        thalweg.study(network_file, client=client, out=tmp_path, **options)
    rerun = thalweg.study(network_file, client=client, out=tmp_path, seed=1, **options)
    assert (
        rerun.files["metrics.csv"]
        == thalweg.study(network_file, seed=1, **options).files["metrics.csv"]
    )


@pytest.mark.parametrize(
    "options",
    [
        {"target": "COD", "classes": [4, 9], "select": "f_statistic", "keep": 2, "repeats": 2},
        {"target": "COD,flow", "tune": True, "budget": 2, "summarise_by": "source"},
        {
            "target": "ccme",
            "limits": pd.DataFrame({"parameter": ["COD", "turbidity"], "max": [5, 3]}),
        },
    ],
    ids=["classes", "tuned", "other files"],
)
def test_cluster_results_match_local_results(options, client, network_file, tmp_path):
    frame = pd.read_csv(network_file).query("station in ['S1', 'S2']")
    options = options | {"by": "station", "models": "gbm", "cv": 2, "validate": frame[::5]}
    local_study = thalweg.study(frame, out=tmp_path, **options)
    cluster_study = thalweg.study(frame, out=tmp_path, client=client, **options)
    assert strip_timings(cluster_study.files) == strip_timings(local_study.files)


def test_killed_worker_does_not_change_results(client, network_file, local_files, monkeypatch):
    workers = client.run(os.getpid)
    assert len(set(workers.values()) - {os.getpid()}) == 2
    address, process_id = next(iter(workers.items()))
    patch_checkpoint_callback(
        monkeypatch,
        lambda checkpoint_count: checkpoint_count == 2 and os.kill(process_id, signal.SIGKILL),
    )
    assert strip_timings(thalweg.study(network_file, client=client, **OPTIONS).files) == local_files
    assert address not in client.nthreads()
