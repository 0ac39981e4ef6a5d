"""Converts an estimator's `X` (NumPy, pandas or Polars) to arrays that C++ reads in place."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils.validation import check_array

from thalweg._core import InputError, suggest
from thalweg._frames import is_frame

# A 2-D array with one row per sample, or a list of column arrays.
FeatureMatrix = NDArray[Any] | list[NDArray[Any]]
# Maps each categorical column's index to the categories seen in training.
Categories = dict[int, Any]

# Above this row count, accessing a frame's columns individually is cheaper than copying it.
_MAX_COPIED_ROW_COUNT = 5000


def is_native_float_matrix(data: object) -> bool:
    """Returns whether `data` is an array that the C++ library can read without conversion."""
    return (
        type(data) is np.ndarray
        and data.ndim == 2
        and data.dtype.char in "df"
        and data.dtype.isnative
        and data.size > 0
    )


def validate_table(data: Any, has_categorical_features: bool) -> Any:
    """Returns `data` as a non-empty data frame or 2-D array."""
    if is_native_float_matrix(data) or (is_frame(data) and min(data.shape) > 0):
        return data
    dtypes = None if has_categorical_features else [np.float64, np.float32]
    if has_categorical_features and isinstance(data, list):
        data = np.array(data, dtype=object)
    return check_array(data, dtype=dtypes, ensure_all_finite=False, input_name="X")


def find_categories(table: Any, categorical_features: Iterable[Any]) -> Categories:
    """Returns the categories of each categorical column of `table`.

    A column is categorical if its dtype is, or if `categorical_features` selects it by name, index
    or boolean mask.
    """
    column_indices = _resolve_column_indices(table, list(categorical_features))
    if is_frame(table):
        dtype_names = [type(dtype).__name__ for dtype in table.dtypes]
        column_indices |= {
            i for i, dtype in enumerate(dtype_names) if dtype.startswith(("Categorical", "Enum"))
        }
    # Sort the categories as the command line does, so that both find the same splits.
    return {
        column_index: pd.Index(
            sorted(
                pd.Series(_get_labels(table, column_index)).dropna().unique(),
                key=lambda label: str(label).casefold(),
            ),
            dtype=object,
        )
        for column_index in sorted(column_indices)
    }


def to_feature_matrix(table: Any, categories: Categories) -> FeatureMatrix:
    """Converts `table` to numbers: a category becomes its index, or NaN if unseen in training."""
    if not categories and is_native_float_matrix(table):
        return table  # type: ignore[no-any-return]
    if not categories and is_frame(table) and len(table) <= _MAX_COPIED_ROW_COUNT:
        matrix = table.to_numpy()
        if matrix.dtype.kind in "fiub" and (isinstance(table, pd.DataFrame) or _is_numeric(table)):
            return np.asarray(matrix, np.float64)
    return [
        _encode_categories(table, i, categories[i])
        if i in categories
        else _get_numeric_values(table, i)
        for i in range(table.shape[1])
    ]


def _is_numeric(polars_frame: Any) -> bool:
    """Returns whether all columns are numeric. Polars' to_numpy would cast dates to numbers."""
    return all(dtype.is_numeric() for dtype in polars_frame.dtypes)


def _resolve_column_indices(table: Any, categorical_features: list[Any]) -> set[int]:
    column_count = table.shape[1]
    if len(categorical_features) == column_count and all(
        isinstance(item, bool | np.bool_) for item in categorical_features
    ):
        return {i for i in range(column_count) if categorical_features[i]}
    names = [str(name) for name in getattr(table, "columns", [])]
    for item in categorical_features:
        if isinstance(item, str) and item not in names:
            raise InputError(f'X has no column "{item}". {suggest(item, names)}')
        if not isinstance(item, str) and (
            isinstance(item, bool) or item not in range(column_count)
        ):
            raise InputError(f"X has no column {item}. Count its {column_count} columns from 0.")
    return {
        names.index(item) if isinstance(item, str) else int(item) for item in categorical_features
    }


def _get_column(table: Any, column_index: int) -> Any:
    return (
        table.iloc[:, column_index] if isinstance(table, pd.DataFrame) else table[:, column_index]
    )


def _get_labels(table: Any, column_index: int) -> NDArray[Any]:
    column = _get_column(table, column_index)
    return np.asarray(column.to_numpy() if is_frame(table) else column, dtype=object)


def _encode_categories(table: Any, column_index: int, categories: Any) -> NDArray[np.float64]:
    codes = categories.get_indexer(pd.Index(_get_labels(table, column_index), dtype=object))
    return np.asarray(np.where(codes < 0, np.nan, codes))


def _get_numeric_values(table: Any, column_index: int) -> NDArray[Any]:
    column = _get_column(table, column_index)
    values = column.to_numpy() if is_frame(table) else column
    if values.dtype in (np.float64, np.float32):
        return values  # type: ignore[no-any-return]
    try:
        if values.dtype.kind in "mMc":
            raise TypeError(f"its type is {values.dtype}")
        return np.asarray(np.where(pd.isna(values), np.nan, values), np.float64)
    except (TypeError, ValueError) as error:
        name = f'"{table.columns[column_index]}"' if is_frame(table) else column_index
        raise InputError(
            f"X, column {name} does not hold numbers: {error}. Leave it out, or give it the type "
            '"category". thalweg.read(..., non_detects="half") reads "<0.05".'
        ) from None
