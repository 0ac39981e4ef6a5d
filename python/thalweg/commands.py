"""The commands that write an output directory. Each accepts its command-line options as keywords.

`data` is a path, a pandas or Polars data frame, or a list of them. `out` is the output directory.
If `out` is None, the files are held only in the result object, whose `save` method writes them.
"""

import logging
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from thalweg import _core
from thalweg.__main__ import PROGRAM
from thalweg._arguments import Arguments, FilePath, document_options, to_path, validate_thread_count
from thalweg._progress import run_interruptibly
from thalweg.results import Exploration, Index, Report, Study

type OptionalDirectory = FilePath | None


@document_options(_core.analyses["study"]["options"])
def study(
    data: Any,
    target: Any = None,
    *,
    out: OptionalDirectory = None,
    client: Any = None,
    progress: bool | None = None,
    threads: int | None = None,
    **options: Any,
) -> Study:
    """Compares, explains and reports models of `target`: study("river.xlsx", target="COD").

    `data` is a path, a study file or its directory, a data frame, or a list of them. `out` is the
    output directory.

    If `client` is a dask.distributed client, the groups of `by` run on its cluster. Completed
    groups are checkpointed in `out`, and repeating the call resumes from those checkpoints.
    """
    options = {"target": target, **options}
    return _run_analysis("study", Study, data, options, out, threads, progress, client)


@document_options(_core.analyses["explore"]["options"])
def explore(
    data: Any, *, out: OptionalDirectory = None, threads: int | None = None, **options: Any
) -> Exploration:
    """Computes statistics, missing values, correlations, outliers and a UMAP of `data`.

    `data` is a path or a data frame.
    """
    return _run_analysis("explore", Exploration, data, options, out, threads)


@document_options(_core.analyses["index"]["options"])
def index(
    data: Any,
    index: str | None = None,
    *,
    out: OptionalDirectory = None,
    threads: int | None = None,
    **options: Any,
) -> Index:
    """Computes a water quality index of a path or a data frame: index("river.csv", index="iqa")."""
    return _run_analysis("index", Index, data, {"index": index, **options}, out, threads)


def make_analysis_function(name: str) -> Callable[..., Report]:
    """Returns the function for the registered analysis `name`, if this module defines none."""

    def run_analysis(
        data: Any,
        *,
        out: OptionalDirectory = None,
        progress: bool | None = None,
        threads: int | None = None,
        **options: Any,
    ) -> Report:
        return _run_analysis(name, partial(Report, name), data, options, out, threads, progress)

    run_analysis.__name__ = run_analysis.__qualname__ = name
    run_analysis.__doc__ = _core.analyses[name]["summary"]
    return document_options(_core.analyses[name]["options"])(run_analysis)


def figures(folder: FilePath, **options: Any) -> list[Path]:
    """Renders a saved report's figures into `folder`/figures: figures("cod", format="pdf").

    `options` are those of `thalweg figures`. Returns the paths of the figure files and of the
    captions file.
    """
    with Arguments(None, [], options) as arguments:
        flags = [
            f"--{name.replace('_', '-')}={text}"
            for name, texts in arguments.keywords.items()
            for text in texts
        ]
    command = [str(PROGRAM), "figures", str(to_path(folder).absolute()), *flags]
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    if process.returncode != 0:
        message = process.stderr.strip().removeprefix("thalweg: ")
        raise _core.InputError(message) if process.returncode == 2 else RuntimeError(message)
    for warning in process.stderr.splitlines():
        logging.getLogger("thalweg").warning(warning)
    return [Path(line) for line in process.stdout.splitlines()]


def _run_analysis[R: Report](
    name: str,
    load_report: Callable[[Path], R],
    data: Any,
    options: dict[str, Any],
    output_directory: OptionalDirectory,
    threads: int | None,
    show_progress: bool | None = False,
    client: Any = None,
) -> R:
    thread_count = validate_thread_count(threads)
    with (
        _open_output_directory(output_directory) as directory,
        Arguments(directory, data, options) as arguments,
    ):
        job = run_interruptibly(
            lambda _: _core.Job(name, arguments.data, arguments.keywords, directory)
        )
        if client is None:
            summary_lines = run_interruptibly(partial(job.run, thread_count), show_progress)
        else:
            from thalweg._cluster import run_on_cluster

            arguments.write_frames()  # The workers receive files.
            summary_lines = run_on_cluster(client, job, directory, thread_count, show_progress)
        if output_directory is not None:
            arguments.write_frames()
        report = load_report(directory)
        if isinstance(report, Study):
            report.files |= arguments.frame_files
        report._record_job(job, summary_lines)
        return report


@contextmanager
def _open_output_directory(output_directory: OptionalDirectory) -> Iterator[Path]:
    if output_directory is not None:
        yield to_path(output_directory)
        return
    with TemporaryDirectory(prefix="thalweg-", ignore_cleanup_errors=True) as temporary_directory:
        yield Path(temporary_directory)
