"""Runs a study's analyses as Dask tasks. Dask schedules them and retries those of a failed worker.

Each worker receives the study file and the contents of the data files, so it needs no shared disk.
"""

import hashlib
import threading
import warnings
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from distributed import as_completed

from thalweg import _core
from thalweg._progress import ProgressBar, run_interruptibly


@dataclass(frozen=True)
class StudyPayload:
    """The data that a worker needs to load a study. `files` maps each path to its content."""

    key: str
    version: str
    study_file: str
    files: dict[str, bytes]


class CheckpointStore:
    """Stores the serialized results of one study's completed analyses, one file each.

    A file's name includes the digest of its content, so a partially written file is ignored.
    """

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self.paths = {
            int(path.name.split("-")[0]): path
            for path in directory.glob("[0-9]*-*.part")
            if path.stem.endswith(_compute_digest(path.read_bytes()))
        }

    def save(self, analysis_index: int, content: bytes) -> None:
        self._directory.mkdir(parents=True, exist_ok=True)
        path = self._directory / f"{analysis_index}-{_compute_digest(content)}.part"
        path.write_bytes(content)
        self.paths[analysis_index] = path

    def remove_all(self) -> None:
        for path in self._directory.glob("[0-9]*-*.part"):
            path.unlink()
        if not any(self._directory.iterdir()):
            self._directory.rmdir()


def run_on_cluster(
    client: Any,
    job: _core.Job,
    output_directory: Path,
    thread_count: int,
    show_progress: bool | None,
) -> list[str]:
    """Runs `job` on `client`'s cluster, writes its output files and returns the summary lines."""
    study = run_interruptibly(lambda _: _core.DistributedStudy(job, thread_count))
    study_file, paths = study.make_payload()
    # `study_file` includes the data's checksum, so changed data invalidate the checkpoints.
    key = _compute_digest(study_file.encode() + Path(_core.__file__).read_bytes())
    checkpoints = CheckpointStore(output_directory / f"unfinished-{key}")
    pending_indices = [
        index for index in range(study.analysis_count) if index not in checkpoints.paths
    ]
    if pending_indices:
        files = {path: Path(path).read_bytes() for path in paths}
        payload = StudyPayload(key, _core.version, study_file, files)
        _run_analyses(
            client, payload, pending_indices, checkpoints, thread_count, ProgressBar(show_progress)
        )
    checkpoint_paths = [checkpoints.paths[index] for index in range(study.analysis_count)]
    summary_lines = run_interruptibly(
        lambda progress: study.merge_analyses(checkpoint_paths, thread_count, progress)
    )
    checkpoints.remove_all()
    return summary_lines


def _run_analyses(
    client: Any,
    payload: StudyPayload,
    pending_indices: list[int],
    checkpoints: CheckpointStore,
    thread_count: int,
    progress_bar: ProgressBar,
) -> None:
    with warnings.catch_warnings():
        # Dask recommends scattering large data, but scattered data are lost if their worker fails.
        warnings.filterwarnings("ignore", "Sending large graph")
        study_future = client.submit(
            _create_worker_study, payload, key=f"thalweg-recipe-{payload.key}"
        )
    # Default to one thread per task: Dask already runs one task per worker core.
    futures = client.map(
        _run_analysis,
        pending_indices,
        key=[f"thalweg-part-{payload.key}-{analysis_index}" for analysis_index in pending_indices],
        worker_study=study_future,
        thread_count=thread_count or 1,
    )
    total = len(checkpoints.paths) + len(pending_indices)
    try:
        for future in as_completed(futures):
            checkpoints.save(int(future.key.rpartition("-")[2]), future.result())
            future.release()
            progress_bar.show(len(checkpoints.paths), total, "analyses")
    finally:
        progress_bar.clear()
        for future in [study_future, *futures]:
            future.release()


def _compute_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


class _LazyStudy:
    """A worker's study: loaded from `payload` on first use, and freed when Dask releases it."""

    def __init__(self, payload: StudyPayload) -> None:
        self._payload, self._lock = payload, threading.Lock()
        self._study: _core.WorkerStudy | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _LazyStudy, (self._payload,)

    def get_study(self, thread_count: int) -> _core.WorkerStudy:
        with self._lock:
            self._study = self._study or _load_study(self._payload, thread_count)
            return self._study


def _create_worker_study(payload: StudyPayload) -> _LazyStudy:
    return _LazyStudy(payload)


def _load_study(payload: StudyPayload, thread_count: int) -> _core.WorkerStudy:
    if payload.version != _core.version:
        raise _core.InputError(
            f"A worker has Thalweg {_core.version}, not {payload.version}. Install the same on all."
        )
    with TemporaryDirectory() as temporary_directory:
        local_paths = {
            path: Path(temporary_directory, str(i), Path(path).name)
            for i, path in enumerate(payload.files)
        }
        for path, local_path in local_paths.items():
            local_path.parent.mkdir()
            local_path.write_bytes(payload.files[path])
        study_file = Path(temporary_directory, "study.toml")
        study_file.write_text(payload.study_file, "utf-8")
        return _core.WorkerStudy(study_file, local_paths, thread_count)


def _run_analysis(analysis_index: int, worker_study: _LazyStudy, thread_count: int) -> bytes:
    return worker_study.get_study(thread_count).run_analysis(analysis_index, thread_count)
