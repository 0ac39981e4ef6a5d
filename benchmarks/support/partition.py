"""Splits one target's rows by the same rule as Thalweg, but with different random numbers."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn import model_selection

from support.design import StudyDesign
from support.task import parse_number, read_columns

STRATUM_COUNT = 5


@dataclass(frozen=True)
class Partition:
    rule: str  # "time", "random" or "stratified".
    train_features: Any
    train_target: Any
    holdout_features: Any
    holdout_target: Any

    def get_fold_indices(self, fold_count: int) -> list[tuple[Any, Any]]:
        if self.rule == "time":
            return list(model_selection.TimeSeriesSplit(fold_count).split(self.train_features))
        splitter_class = (
            model_selection.KFold if self.rule == "random" else model_selection.StratifiedKFold
        )
        folds = splitter_class(fold_count, shuffle=True, random_state=0)
        return list(folds.split(self.train_features, assign_strata(self.train_target)))

    def split_into_folds(self, fold_count: int) -> list[Self]:
        x, y = self.train_features, self.train_target
        fold_indices = self.get_fold_indices(fold_count)
        return [
            type(self)(self.rule, x[train], y[train], x[holdout], y[holdout])
            for train, holdout in fold_indices
        ]


def assign_strata(target: Any) -> Any:
    return pd.qcut(pd.Series(target).rank(method="first"), STRATUM_COUNT, labels=False)


def to_numeric_column(column: pd.Series) -> pd.Series:
    """Label-encodes a text `column`. A non-detect without a limit becomes half the minimum."""
    detected = pd.to_numeric(column, errors="coerce")
    if detected.isna().all():
        return column.astype("category").cat.codes.where(column.notna())
    return column.mask(column == "<LOQ", detected.min() / 2).map(parse_number)


def split_train_test(design: StudyDesign, target: str, split: str) -> Partition:
    table = read_columns(design.data)[[*design.inputs, target]].apply(to_numeric_column)
    table = table.dropna(subset=[target])
    x, y = table[design.inputs].to_numpy(float), table[target].to_numpy(float)
    rule, train_fraction = split.split(":")
    if rule == "time":
        train = table.index < table.index[math.floor(float(train_fraction) * len(table))]
        test = ~train
    else:
        train, test = model_selection.train_test_split(
            np.arange(len(y)),
            train_size=float(train_fraction),
            stratify=assign_strata(y) if rule == "stratified" else None,
            random_state=0,
        )
    return Partition(rule, x[train], y[train], x[test], y[test])
