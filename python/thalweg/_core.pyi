from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict, type_check_only

import numpy as np
from numpy.typing import NDArray

type _Array = NDArray[np.float64]
type _Cells = NDArray[Any] | list[NDArray[Any]]

version: str

class InputError(ValueError): ...

class Progress:
    @property
    def done(self) -> int: ...
    @property
    def total(self) -> int: ...
    def cancel(self) -> None: ...

@type_check_only
class Option(TypedDict):
    name: str
    aliases: list[str]
    default: Any
    takes_none: bool
    choices: list[str]
    help: str

def suggest(name: str, known: Sequence[str], /) -> str: ...
def hyperparameters(learner: str, /) -> list[Option]: ...

class Fitted:
    @property
    def rounds(self) -> int: ...
    def estimate(self, cells: _Cells, threads: int, progress: Progress | None, /) -> _Array: ...
    def quantile(self, cells: _Cells, deviations: float, threads: int, /) -> _Array: ...
    def shap(
        self, cells: _Cells, of_pairs: bool, threads: int, /
    ) -> tuple[list[float], _Array]: ...
    def gain_shares(self) -> list[float]: ...

class FitRequest:
    def __init__(
        self,
        learner: str,
        parameters: Mapping[str, str],
        classes: int,
        seed: int,
        holds_out: bool,
        is_in_time_order: bool,
        /,
    ) -> None: ...
    def fit(
        self,
        cells: _Cells,
        categories: Sequence[int],
        target: _Array,
        weights: _Array | None,
        threads: int,
        progress: Progress | None,
        /,
    ) -> Fitted: ...

class ImportedFrame:
    def __init__(self, stream: object, subheader_rows: Sequence[Sequence[str]], /) -> None: ...
    def format_csv(self) -> tuple[bytes, str]: ...
    def register(self, path: str, name: str, checksum: str, /) -> str: ...
    def unregister(self) -> None: ...

type _Keywords = Mapping[str, Sequence[str]]

read_options: list[Option]

@type_check_only
class Analysis(TypedDict):
    summary: str
    options: list[Option]
    file_names: list[str]

analyses: dict[str, Analysis]

def read(
    paths: Sequence[str], keywords: _Keywords, halves: bool, threads: int, /
) -> tuple[list[dict[str, Any]], list[str]]: ...
def save_output(
    analysis_name: str,
    origin: Path,
    files: Sequence[tuple[str, bytes]],
    input_paths: Sequence[str],
    options_file: str,
    destination: Path,
    /,
) -> None: ...
def complete_pending_commit(directory: Path, /) -> None: ...
def list_figure_kinds(report_html: str, /) -> list[str]: ...
def render_figure_page(report_html: str, kind: str, /) -> str: ...

class Job:
    def __init__(
        self, analysis_name: str, paths: Sequence[str], keywords: _Keywords, out: Path, /
    ) -> None: ...
    @property
    def input_paths(self) -> list[str]: ...
    @property
    def options_file(self) -> str: ...
    def run(self, threads: int, progress: Progress, /) -> list[str]: ...

class DistributedStudy:
    def __init__(self, job: Job, threads: int, /) -> None: ...
    @property
    def analysis_count(self) -> int: ...
    def make_payload(self) -> tuple[str, list[str]]: ...
    def merge_analyses(
        self, analysis_files: Sequence[Path], threads: int, progress: Progress, /
    ) -> list[str]: ...

class WorkerStudy:
    def __init__(
        self, study_file: Path, path_mapping: Mapping[str, Path], threads: int, /
    ) -> None: ...
    def run_analysis(self, analysis_index: int, threads: int, /) -> bytes: ...

def model_file(path: Path, /) -> tuple[bytes, str]: ...

class Models:
    def __init__(self, content: bytes, source: str, /) -> None: ...
    @property
    def summaries(self) -> list[tuple[str, str, str, list[str]]]: ...
    def apply(
        self, paths: Sequence[str], keywords: _Keywords, of_pairs: bool | None, threads: int, /
    ) -> tuple[bytes, list[str], list[str]]: ...
    def write(self, path: Path, keywords: _Keywords, source: str, /) -> None: ...
