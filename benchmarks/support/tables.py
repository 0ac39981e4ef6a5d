"""Simulated tables like monitoring data: skew, rounding, detection limits and missing values."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

CATEGORY_COUNTS = (4, 12, 40)  # Cardinalities of the categorical features.


@dataclass(frozen=True)
class TableShape:
    row_count: int
    feature_count: int
    class_count: int = 0
    test_row_count: int = 5_000
    has_missing: bool = True
    has_categories: bool = False

    def __str__(self) -> str:
        class_suffix = f", {self.class_count} classes" if self.class_count else ""
        category_suffix = ", categories" * self.has_categories
        return f"{self.row_count:,} x {self.feature_count}{class_suffix}{category_suffix}"

    def disable_missing(self) -> TableShape:
        return replace(self, has_missing=False)


def simulate_measurement(signal: Any, kind: int) -> Any:
    """Transforms a standard normal `signal` to resemble an instrument or laboratory result."""
    if kind == 0:
        return signal.copy()
    if kind == 1:
        return np.exp(1.5 * signal)
    if kind == 2:
        return np.round(7.5 + 0.6 * signal, 1)
    if kind == 3:
        return np.maximum(np.round(np.exp(signal), 2), 0.8)
    return np.round(300 + 80 * signal)


class SimulatedTable:
    """A simulated table whose first `shape.row_count` rows are the training set.

    `features` is a C-ordered float64 array, the most common layout of users' data.
    """

    def __init__(self, shape: TableShape, seed: int) -> None:
        self.shape = shape
        generator = np.random.default_rng(seed)
        row_count = shape.row_count + shape.test_row_count
        latent_factors = generator.normal(size=(3, row_count))
        self.features = np.empty((row_count, shape.feature_count))
        self.category_counts = np.zeros(shape.feature_count)
        self.target: Any = generator.normal(scale=0.5, size=row_count)
        previous_signal = latent_factors[0]
        for index in range(shape.feature_count):
            signal = 0.6 * latent_factors[index % 3] + 0.8 * generator.normal(size=row_count)
            effect = (signal, np.sin(2 * signal), signal * (previous_signal > 0), np.abs(signal))[
                index % 4
            ]
            column, previous_signal = simulate_measurement(signal, index % 5), signal
            if shape.has_categories and index % 7 == 2:
                self.category_counts[index] = category_count = CATEGORY_COUNTS[
                    index // 7 % len(CATEGORY_COUNTS)
                ]
                column = generator.integers(category_count, size=row_count)
                effect = generator.normal(size=category_count)[column]
            elif shape.has_missing and index % 3 == 1:
                column[np.random.default_rng([seed, index]).random(row_count) < 0.15] = np.nan
            self.features[:, index] = column
            self.target += 0.85**index * effect
        if shape.class_count:
            quantiles = 1 - 0.3 ** np.arange(1, shape.class_count)
            self.target = np.digitize(self.target, np.quantile(self.target, quantiles))

    @cached_property
    def reference_features(self) -> Any:
        if not self.shape.has_categories:
            return self.features
        frame = pd.DataFrame(self.features).add_prefix("x")
        names = frame.columns[self.category_counts > 0]
        return frame.astype(dict.fromkeys(names, int)).astype(dict.fromkeys(names, "category"))

    @property
    def train(self) -> tuple[Any, Any]:
        return self.reference_features[: self.shape.row_count], self.target[: self.shape.row_count]

    @property
    def test_features(self) -> Any:
        return self.reference_features[self.shape.row_count :]

    def compute_error(self, predicted: Any) -> float:
        """Returns the RMSE or the misclassification rate of `predicted` on the test rows."""
        observed = self.target[self.shape.row_count :]
        if self.shape.class_count:
            return float(np.mean(np.ravel(predicted) != observed))
        return float(np.sqrt(np.mean((predicted - observed) ** 2)))

    def write(self, path: Path) -> None:
        """Writes the table to `path` in the binary format of benchmarks/engine_driver."""
        counts = [
            len(self.target),
            self.shape.row_count,
            self.shape.feature_count,
            self.shape.class_count,
        ]
        with path.open("wb") as file:
            for array in (counts, self.category_counts, *self.features.T, self.target):
                np.ascontiguousarray(array, dtype=float).tofile(file)
