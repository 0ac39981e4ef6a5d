"""A table for the reference libraries: numeric only, with the same time split as Thalweg's."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import pandas as pd

from support.study import TRAIN_FRACTION


@dataclass(frozen=True)
class Task:
    train_features: pd.DataFrame
    train_target: pd.Series
    test_features: pd.DataFrame
    test_target: pd.Series

    def drop_features(self, features: Sequence[str]) -> Self:
        return replace(
            self,
            train_features=self.train_features.drop(columns=features),
            test_features=self.test_features.drop(columns=features),
        )

    def impute_means(self) -> Self:
        means = self.train_features.mean()
        return replace(
            self,
            train_features=self.train_features.fillna(means),
            test_features=self.test_features.fillna(means),
        )


def parse_number(cell: str | float) -> float:
    """Parses `cell` as a float, substituting half the detection limit for a non-detect."""
    return float(cell[1:]) / 2 if isinstance(cell, str) and cell.startswith("<") else float(cell)


def strip_units(table: pd.DataFrame) -> pd.DataFrame:
    return table.rename(columns=lambda header: re.sub(r"\s*\(.*\)$", "", header))


def read_columns(path: Path) -> pd.DataFrame:
    """Reads a CSV file whose first column is an ISO date, in time order and without units."""
    return strip_units(pd.read_csv(path, index_col=0, parse_dates=True).sort_index(kind="stable"))


def read_task(path: Path, target: str) -> Task:
    """Reads a date column and numeric columns, which it sorts by header as a study does."""
    table = read_columns(path).map(parse_number).dropna(subset=[target])
    table = table[sorted(table.columns, key=str.casefold)]
    is_training = table.index < table.index[math.floor(TRAIN_FRACTION * len(table))]
    train = table[is_training].dropna(axis="columns", how="all")
    test = table.loc[~is_training, train.columns]
    return Task(train.drop(columns=target), train[target], test.drop(columns=target), test[target])
