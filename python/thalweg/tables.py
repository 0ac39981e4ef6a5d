"""Reads monitoring files and Thalweg's CSV output into data frames."""

import csv
import io
import logging
import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal

import numpy as np
import pandas as pd

from thalweg import _core
from thalweg._arguments import Arguments, document_options, validate_thread_count
from thalweg._progress import run_interruptibly

# These columns are read as strings even if they look numeric, such as station 01646500.
_TEXT_COLUMNS = """target group split selector model part station decision metric class input with
    flags variable category period"""
_ISO_TIME_PATTERN = re.compile(r"\d{4}-\d\d-\d\d(T[\d:.]+)?")


@document_options(_core.read_options)
def read(
    data: Any,
    *,
    non_detects: Literal["flag", "half"] = "flag",
    threads: int | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Reads a file or a list of files into a frame: a row per sample, a column per parameter.

    With non_detects="flag", "<0.05" becomes 0.05, with "<" in a flag column just before it; `study`
    treats the pair as a censoring interval. With "half" it becomes 0.025, for the estimators.
    Conversions and data quality warnings are logged, and stored in `.attrs["notes"]`.
    """
    if non_detects not in ("flag", "half"):
        raise _core.InputError(f'non_detects: "{non_detects}" is not allowed. Give flag or half.')
    use_half_limit, thread_count = non_detects == "half", validate_thread_count(threads)
    with Arguments(None, data, options) as arguments:
        columns, notes = run_interruptibly(
            lambda _: _core.read(arguments.data, arguments.keywords, use_half_limit, thread_count)
        )
    series = [column_series for column in columns for column_series in _convert_column(column)]
    frame = pd.DataFrame(dict(enumerate(series)), copy=False)
    frame.columns = [column_series.name for column_series in series]
    notes += [note for column in columns for note in column["notes"]]
    notes += [
        f'"{column["header"]}" is left as text, since not all its cells could be read.'
        for column in columns
        if "texts" in column
    ]
    return attach_notes(frame, notes)


def attach_notes(frame: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    for note in notes:
        logging.getLogger("thalweg").warning(note)
    frame.attrs["notes"] = notes
    return frame


def parse_output_csv(content: bytes, extra_text_columns: Iterable[str] = ()) -> pd.DataFrame:
    """Parses CSV `content` that Thalweg wrote, reading `extra_text_columns` as strings too."""
    frame = pd.read_csv(
        io.BytesIO(content),
        dtype={
            "input_set": "Int64",
            **dict.fromkeys([*_TEXT_COLUMNS.split(), *extra_text_columns], str),
        },
        keep_default_na=False,
        na_values=[""],
        low_memory=False,
    )
    # Strip the leading apostrophe that stops a spreadsheet from evaluating a name as a formula.
    if b"'" in content:
        formula_escape_pattern = r"^'(?=\s*[-=+@])"
        frame = frame.replace(formula_escape_pattern, "", regex=True)
        frame.columns = frame.columns.str.replace(formula_escape_pattern, "", regex=True)
    for name in frame.columns.difference(_TEXT_COLUMNS.split()):
        if _is_time_column(frame[name]):
            frame[name] = pd.to_datetime(frame[name], format="ISO8601", errors="coerce")
    return frame.fillna({"flags": ""})


def _is_time_column(column: pd.Series) -> bool:
    if column.dtype.kind != "O" or column.isna().all():
        return False
    return all(_ISO_TIME_PATTERN.fullmatch(str(text)) for text in column.dropna().unique())


def parse_headers(content: bytes) -> list[str]:
    return next(csv.reader(io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")))


def _convert_column(column: dict[str, Any]) -> Iterator[pd.Series]:
    name = column["header"]
    if "texts" in column:
        yield pd.Series([text or None for text in column["texts"]], name=name)
        return
    values, kind = column["values"], column["kind"]
    if kind == "time":
        values = pd.to_datetime(np.round(values * 1000), unit="ms")
    elif kind != "number":
        codes = np.nan_to_num(values, nan=-1).astype(int)
        values = np.array([*column["labels"], None], dtype=object)[codes]
        values = pd.Categorical(values) if kind == "category" else values
    elif column["censored"]:
        rows, limits, is_right_censored = map(np.array, zip(*column["censored"], strict=True))
        flags = np.full(len(values), -1)
        values[rows], flags[rows] = limits, is_right_censored
        yield pd.Series(pd.Categorical.from_codes(flags, ["<", ">"]), name=f"{name} flag")
    series = pd.Series(values, name=name, copy=False)
    yield series if column["is_measured"] else _downcast_to_integers(series)


def _downcast_to_integers(column: pd.Series) -> pd.Series:
    """Converts a float `column` to nullable Int64 if all its non-missing values are integers.

    One missing value makes pandas store integer codes as floats, which would turn station "7" into
    station "7.0".
    """
    if column.dtype.kind != "f":
        return column
    non_missing = column.dropna()
    is_integral = ((non_missing == non_missing.round()) & (non_missing.abs() < 2**53)).all()
    return column.astype("Int64") if is_integral else column
