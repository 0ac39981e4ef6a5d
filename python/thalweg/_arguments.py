"""Converts Python values to command-line arguments: file paths and option strings."""

import inspect
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from thalweg._core import InputError
from thalweg._frames import import_frame, is_frame

if TYPE_CHECKING:
    from thalweg._core import Option

type FilePath = str | os.PathLike[str]


def to_path(path: FilePath) -> Path:
    """Converts `path` to a Path, expanding a leading "~/" as a shell or pandas does."""
    return Path(path).expanduser() if os.fspath(path).startswith("~/") else Path(path)


def format_value(value: Any) -> str:
    """Formats `value` as a command-line option value.

    A class is formatted as its name, because NGBoost's distributions and scores are classes.
    """
    if isinstance(value, type):
        return value.__name__
    return str(value).lower() if value is None or isinstance(value, bool | np.bool_) else str(value)


def validate_thread_count(threads: int | None) -> int:
    if threads is not None and not (isinstance(threads, int | np.integer) and 0 <= threads < 2**31):
        raise InputError(
            f'--threads: "{threads}" is not allowed. Give a whole number of at least 0.'
        )
    return int(threads or 0)


def document_options[F: Callable[..., Any]](options: Sequence[Option]) -> Callable[[F], F]:
    """Returns a decorator that adds `options` to a function's signature and docstring.

    The decorated function must accept them as keyword arguments.
    """

    def decorate(function: F) -> F:
        signature = inspect.signature(function)
        declared_parameters = [
            parameter
            for parameter in signature.parameters.values()
            if parameter.kind != parameter.VAR_KEYWORD
        ]
        keyword_only = inspect.Parameter.KEYWORD_ONLY
        names = [option["name"] for option in options if option["name"] not in signature.parameters]
        option_parameters = [inspect.Parameter(name, keyword_only, default=None) for name in names]
        new_signature = signature.replace(parameters=declared_parameters + option_parameters)
        function.__signature__ = new_signature  # type: ignore[attr-defined]
        lines = "\n".join(f"{option['name']}: {option['help']}" for option in options)
        function.__doc__ = f"{inspect.getdoc(function)}\n\n{lines}"
        return function

    return decorate


class Arguments:
    """Context manager that converts a call's `data` and `options` to command-line strings.

    Each data frame is read from memory, at a path that is valid inside the context. If a frame's
    result may be saved, pass its output `directory`. The path is then that of a CSV file in a
    subdirectory named by its checksum, which `frame_files` holds and `write_frames` writes.
    """

    def __init__(self, directory: Path | None, data: Any, options: Mapping[str, Any]) -> None:
        self._directory = directory and directory.resolve()
        self._raw_arguments = data, options
        self._frames = ExitStack()
        self.frame_files: dict[str, bytes] = {}

    def __enter__(self) -> Arguments:
        data, options = self._raw_arguments
        sources = list(data) if isinstance(data, list | tuple) else [data]
        for source in sources:
            if not is_frame(source) and not isinstance(source, str | os.PathLike):
                raise TypeError(f"Give a path or a data frame, not {type(source).__name__}.")
        with self._frames:
            self.data = [self._format_argument("data", source) for source in sources]
            self.keywords = {
                name: list(self._format_option(name, value))
                for name, value in options.items()
                if value is not None
            }
            self._frames = self._frames.pop_all()
        return self

    def __exit__(self, error_type: object, error: BaseException | None, traceback: object) -> None:
        self._frames.close()
        if isinstance(error, InputError):
            message = str(error)
            for name in self.frame_files:
                message = message.replace(f"{self._directory}/{name}", _name_frame(Path(name).stem))
            error.args = (message,)

    def write_frames(self) -> None:
        """Writes `frame_files` into the output directory."""
        for name, content in self.frame_files.items():
            path = Path(self._directory or "", name)
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists() or path.stat().st_size != len(content):
                path.write_bytes(content)

    def _format_option(self, name: str, value: Any, prefix: str = "") -> Iterator[str]:
        """Yields one string per list item, or KEY=VALUE per dict item, as in a study file."""
        if isinstance(value, Mapping):
            for key, item in value.items():
                if isinstance(item, Mapping):
                    yield from self._format_option(name, item, f"{prefix}{key}.")
                else:
                    yield f"{prefix}{key}={self._format_argument(name, item)}"
        else:
            yield from (
                self._format_argument(name, item)
                for item in (value if _is_list(value) else [value])
            )

    def _format_argument(self, name: str, value: Any) -> str:
        if is_frame(value):
            return self._register_frame(name, value)
        if isinstance(value, os.PathLike) or (isinstance(value, str) and value.startswith("~/")):
            return str(to_path(value))
        return ",".join(map(format_value, value)) if _is_list(value) else format_value(value)

    def _register_frame(self, name: str, frame: Any) -> str:
        imported = import_frame(frame)
        self._frames.callback(imported.unregister)
        if self._directory is None:
            return imported.register("", _name_frame(name), "")
        content, checksum = imported.format_csv()
        file_name = f"frame-{checksum[:12]}/{name}.csv"
        self.frame_files[file_name] = content
        return imported.register(f"{self._directory}/{file_name}", "", checksum)


def _name_frame(parameter_name: str) -> str:
    return f"The frame given as {parameter_name}"


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str) and not is_frame(value)
