"""Passes data frames to the C++ core through the Arrow C stream interface."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from thalweg._core import ImportedFrame


def is_frame(data: object) -> bool:
    """Returns whether `data` is a pandas or Polars frame, without importing Polars."""
    return isinstance(data, pd.DataFrame) or hasattr(data, "get_columns")


def import_frame(frame: Any) -> ImportedFrame:
    """Imports a pandas or Polars frame, sharing its buffers where Arrow can.

    A pandas frame's own export is not used: it rejects repeated headers and a column that mixes
    numbers with strings such as "<0.05", and puts the index last.
    """
    if not isinstance(frame, pd.DataFrame):
        return ImportedFrame(frame.__arrow_c_stream__(), [])
    columns = [*_get_index_columns(frame), *frame.items()]
    names, *subheader_rows = (
        [_format_header(label, level) for label, _ in columns]
        for level in range(frame.columns.nlevels)
    )
    table = pa.table([_convert_to_arrow(values) for _, values in columns], names=names)
    return ImportedFrame(table.__arrow_c_stream__(), subheader_rows)


def get_index_labels(frame: pd.DataFrame, row_numbers: Any) -> pd.Index:
    """Maps 1-based `row_numbers`, which count the header rows, to the index labels of `frame`."""
    return frame.index[np.asarray(row_numbers, np.int64) - frame.columns.nlevels - 1]


def _get_index_columns(frame: pd.DataFrame) -> list[tuple[Any, pd.Index]]:
    """Returns the levels of the index if it has a name or times, and is not among the columns."""
    index = frame.index
    labels = [name or "time" for name in index.names]
    is_meaningful = any(index.names) or isinstance(index, pd.DatetimeIndex)
    if not is_meaningful or set(labels) <= set(frame.columns):
        return []
    return [(label, index.get_level_values(level)) for level, label in enumerate(labels)]


def _format_header(label: Any, level: int) -> str:
    """Returns the text of a column's `label` in the header row `level`."""
    parts = label if isinstance(label, tuple) else (label,)
    if level >= len(parts) or pd.isna(parts[level]):
        return ""
    return str(parts[level])


def _convert_to_arrow(values: pd.Series | pd.Index) -> Any:
    """Shares the buffers of numbers, times and strings, and converts any other type to strings."""
    if isinstance(values.dtype, pd.SparseDtype):
        return _convert_to_arrow(pd.Series(np.asarray(values)))
    if values.dtype == np.float64:
        return pa.array(values.to_numpy())  # NaN is read as missing, so no null bitmap is needed.
    is_categorical = isinstance(values.dtype, pd.CategoricalDtype)
    dtype = values.dtype.categories.dtype if is_categorical else values.dtype
    is_shared = isinstance(dtype, pd.StringDtype) or (dtype.kind in "biufM" and dtype != "float16")
    return pa.array(values if is_shared else values.astype(str))
