"""Mixins for reference-library parameters that do not map directly to a learner hyperparameter."""

import numbers
from typing import Any

import numpy as np
from numpy.typing import NDArray

from thalweg._arguments import format_value
from thalweg._core import InputError, hyperparameters
from thalweg._estimator import Array, Estimator
from thalweg._parameters import Parameters

# Parameters of scikit-learn's trees for which only the listed values are supported.
CART_FIXED: dict[str, tuple[Any, ...]] = {
    "ccp_alpha": (0.0,),
    "monotonic_cst": (None,),
}
SQUARED_ERROR_FIXED: dict[str, tuple[Any, ...]] = {"criterion": ("squared_error", "friedman_mse")}
GINI_FIXED: dict[str, tuple[Any, ...]] = {"criterion": ("gini",)}


def to_column_list(columns: Any) -> list[Any]:
    if columns is None or (isinstance(columns, str) and columns in ("auto", "from_dtype")):
        return []
    return [columns] if np.isscalar(columns) else list(columns)


class TreeMixin(Estimator):
    @property
    def feature_importances_(self) -> Array:
        """Each feature's fraction of the total gain of all splits."""
        return np.asarray(np.nan_to_num(self.model_.gain_shares()))


class ForestMixin(TreeMixin):
    def _format_hyperparameters(self, row_count: int) -> dict[str, str]:
        formatted_options = super()._format_hyperparameters(row_count)
        if self.max_samples is not None and not self.bootstrap:
            raise InputError("max_samples is for bootstrap=True. Leave it out.")
        if isinstance(self.max_samples, numbers.Integral):
            formatted_options["max_samples"] = format_value(int(self.max_samples) / row_count)
        return formatted_options


class BaseTreeMixin(TreeMixin):
    """Reads tree parameters from the base estimator of AdaBoost or NGBoost.

    The base estimator is a decision tree, either scikit-learn's or Thalweg's.
    """

    def _format_hyperparameters(self, row_count: int) -> dict[str, str]:
        formatted_options = super()._format_hyperparameters(row_count)
        base_tree = self.Base if self._learner == "ngboost" else self.estimator
        if base_tree is None:
            return formatted_options
        estimator_name = type(self).__name__
        expects_classifier = self._learner == "adaboost" and hasattr(self, "classes_")
        expected_class_name = (
            "DecisionTreeClassifier" if expects_classifier else "DecisionTreeRegressor"
        )
        if type(base_tree).__name__ != expected_class_name:
            raise InputError(
                f"{estimator_name} does not implement boosting {base_tree!r}. "
                f"Give a {expected_class_name}."
            )
        fixed = {
            "splitter": ("best",),
            "class_weight": (None,),
            "min_weight_fraction_leaf": (0.0,),
            **CART_FIXED,
        }
        tree_parameters = Parameters(
            f"{estimator_name}'s tree",
            "decision_tree",
            fixed | (GINI_FIXED if expects_classifier else SQUARED_ERROR_FIXED),
            {},
        )
        tree_values = tree_parameters.defaults | base_tree.get_params()
        tree_parameters.format_options(tree_values)
        for name in {option["name"] for option in hyperparameters("decision_tree")} - fixed.keys():
            if getattr(self, name) != self._parameters.defaults[name]:
                raise InputError(
                    f"{estimator_name} has both {name} and a tree. Give {name} to the tree."
                )
            formatted_options[name] = format_value(tree_values[name])
        return formatted_options


class HistGradientBoostingMixin(TreeMixin):
    @property
    def n_iter_(self) -> int:
        """The number of boosting iterations that were run."""
        return self.model_.rounds

    def _uses_holdout(self, row_count: int) -> bool:
        return format_value(self.early_stopping) == "true" or (
            self.early_stopping in ("auto", None) and row_count > 10_000
        )

    def _get_categorical_features(self) -> list[Any]:
        return to_column_list(self.categorical_features)


class CatBoostMixin(TreeMixin):
    def _get_categorical_features(self) -> list[Any]:
        return to_column_list(self.cat_features)

    def _get_seed(self) -> int:
        if self.random_seed is not None and self.random_state is not None:
            raise InputError("random_seed is another name for random_state. Give one.")
        return super()._get_seed() if self.random_seed is None else int(self.random_seed) % 2**31

    def _get_thread_count(self) -> int:
        return (
            super()._get_thread_count()
            if self.thread_count is None
            else max(int(self.thread_count), 0)
        )


class ScalePosWeightMixin(TreeMixin):
    def _fit_target(self, y: Any, weights: Any, row_count: int) -> tuple[Array, Array | None]:
        target, sample_weights = super()._fit_target(y, weights, row_count)
        scale = self.scale_pos_weight
        if scale is None or scale == 1:
            return target, sample_weights
        if len(self.classes_) != 2 or not 0 < scale <= 1e9:
            raise InputError("scale_pos_weight is a positive number, for two classes only.")
        return target, np.where(target == 1, scale, 1.0) * (
            1 if sample_weights is None else sample_weights
        )


class Distribution:
    """NGBoost's per-row predictive distribution, with the methods of a frozen SciPy one."""

    def __init__(self, is_log: bool, loc: Array, scale: Array) -> None:
        from scipy import stats

        self.loc, self.scale, self._is_log = loc, scale, is_log
        self.params = {"s": scale, "scale": np.exp(loc)} if is_log else {"loc": loc, "scale": scale}
        self.dist = (stats.lognorm if is_log else stats.norm)(**self.params)

    def __len__(self) -> int:
        return len(self.loc)

    def __getitem__(self, rows: int | slice | NDArray[Any]) -> Distribution:
        return Distribution(self._is_log, self.loc[rows], self.scale[rows])

    def __getattr__(self, name: str) -> Any:
        if name == "dist":
            raise AttributeError(name)
        return getattr(self.dist, name)
