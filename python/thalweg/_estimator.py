"""Base classes that adapt a learner of the C++ library to scikit-learn's estimator API."""

import numbers
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Self

import joblib
import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_random_state, multiclass, validation
from sklearn.utils.class_weight import compute_sample_weight

from thalweg import _inputs
from thalweg._core import FitRequest, InputError, Progress
from thalweg._frames import is_frame
from thalweg._parameters import Parameters
from thalweg._progress import run_interruptibly

Array = NDArray[np.float64]

# A call on fewer cells runs on the calling thread: it finishes too quickly to need interrupting,
# and starting a thread would add measurable latency.
_MIN_INTERRUPTIBLE_CELL_COUNT = 50_000


def _run_with_size_threshold[T](function: Callable[[Progress | None], T], cell_count: int) -> T:
    return (
        function(None)
        if cell_count < _MIN_INTERRUPTIBLE_CELL_COUNT
        else run_interruptibly(function)
    )


class Estimator(BaseEstimator):
    _learner: ClassVar[str]
    _parameters: ClassVar[Parameters]

    def __init_subclass__(
        cls,
        learner: str | None = None,
        fixed: Mapping[str, tuple[Any, ...]] | None = None,
        defaults: Mapping[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        """Generates the subclass's `__init__`. scikit-learn reads parameters from its signature."""
        super().__init_subclass__(**kwargs)
        if learner is None:
            return
        cls._learner = learner
        common_defaults = {"random_state": None, "n_jobs": None}
        cls._parameters = Parameters(
            cls.__name__, learner, fixed or {}, {**(defaults or {}), **common_defaults}
        )

        def construct(self: Estimator, **parameters: Any) -> None:
            Estimator.__init__(self, **parameters)

        construct.__signature__ = cls._parameters.build_signature()  # type: ignore[attr-defined]
        cls.__init__ = construct  # type: ignore[method-assign]
        cls.__doc__ = f"{cls.__doc__}\n\n{cls._parameters.format_help()}"

    def __init__(self, **parameters: Any) -> None:
        self._parameters.validate_names(parameters)
        self.__dict__.update(self._parameters.defaults, **parameters)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fits the model to `X` and `y`.

        A missing value is NaN or null. A column of dtype category is split by category subsets.
        """
        previous_state = dict(vars(self))
        try:
            self._fit(X, y, sample_weight)
        except BaseException:
            # A failed or interrupted fit must leave the previous fit intact.
            self.__dict__ = previous_state
            raise
        return self

    def _fit(self, X: Any, y: Any, sample_weight: Any) -> None:
        table = self._fit_columns(X)
        target, weights = self._fit_target(y, sample_weight, len(table))
        features = _inputs.to_feature_matrix(table, self._categories)
        if weights is not None and not weights.all():
            has_weight = weights > 0
            features = (
                [column[has_weight] for column in features]
                if isinstance(features, list)
                else features[has_weight]
            )
            target, weights = target[has_weight], weights[has_weight]
        request = FitRequest(
            self._learner,
            self._format_hyperparameters(len(target)),
            len(getattr(self, "classes_", ())),
            self._get_seed(),
            self._uses_holdout(len(target)),
            bool(getattr(self, "drift", False)),
        )
        category_counts = [len(self._categories.get(i, ())) for i in range(self.n_features_in_)]
        self.model_ = _run_with_size_threshold(
            lambda progress: request.fit(
                features, category_counts, target, weights, self._get_thread_count(), progress
            ),
            len(target) * len(category_counts),
        )

    def shap_values(self, X: Any) -> Array:
        """Returns SHAP values of shape (rows, features).

        For a classifier, the shape is (rows, features, classes) and the values are log-odds.
        """
        return self._compute_shap(X, interactions=False)[1]

    def shap_interaction_values(self, X: Any) -> Array:
        """Returns SHAP interaction values of shape (rows, features, features).

        A classifier adds a last axis for classes. Only additive tree ensembles are supported.
        """
        values = self._compute_shap(X, interactions=True)[1]
        return values.reshape(len(values), self.n_features_in_, -1, *values.shape[2:])

    def explain(self, X: Any) -> Any:
        """Returns a `shap.Explanation` of `X`, for `shap.plots`. Requires the shap package."""
        import shap

        base_values, values = self._compute_shap(X, interactions=False)
        features = self._to_feature_matrix(X)
        return shap.Explanation(
            values,
            base_values=np.full((len(values), *base_values.shape), base_values),
            data=np.column_stack(features) if isinstance(features, list) else features,
            display_data=X.to_numpy() if self._categories and is_frame(X) else None,
            feature_names=self._names or [f"x{i}" for i in range(self.n_features_in_)],
            output_names=[str(name) for name in self.classes_] if base_values.ndim else None,
        )

    def _compute_shap(self, X: Any, interactions: bool) -> tuple[Array, Array]:
        features = self._to_feature_matrix(X)
        base_values, values = _run_with_size_threshold(
            lambda _: self.model_.shap(features, interactions, self._get_thread_count()),
            50 * _count_cells(features),
        )
        return (
            (np.array(base_values), values.T)
            if len(base_values) > 1
            else (np.array(base_values[0]), values[0].T)
        )

    def _predict(self, X: Any) -> Array:
        # Predicting one row takes about a microsecond, so the fast path skips input conversion.
        state, thread_count = self.__dict__, self._get_thread_count()
        can_use_fast_path = (
            "model_" in state
            and _inputs.is_native_float_matrix(X)
            and X.shape[1] == state["_plain_width"]
        )
        if can_use_fast_path and X.size < _MIN_INTERRUPTIBLE_CELL_COUNT:
            return self.model_.estimate(X, thread_count, None)
        features = self._to_feature_matrix(X)
        return _run_with_size_threshold(
            lambda progress: self.model_.estimate(features, thread_count, progress),
            _count_cells(features),
        )

    def _fit_columns(self, X: Any) -> Any:
        categorical_features = self._get_categorical_features()
        table = _inputs.validate_table(X, bool(categorical_features))
        if is_frame(table):
            validation.validate_data(self, table, skip_check_array=True)
        else:
            self.__dict__.pop("feature_names_in_", None)
            self.n_features_in_: int = table.shape[1]
        self._names = list(getattr(self, "feature_names_in_", ()))
        self._categories = _inputs.find_categories(table, categorical_features)
        self._plain_width = None if self._names or self._categories else self.n_features_in_
        return table

    def _to_feature_matrix(self, X: Any) -> _inputs.FeatureMatrix:
        if "model_" not in vars(self):
            validation.check_is_fitted(self, "model_")
        table = _inputs.validate_table(X, bool(self._categories))
        names = list(getattr(table, "columns", ()))
        if table.shape[1] != self.n_features_in_ or names != self._names:
            validation.validate_data(self, table, reset=False, skip_check_array=True)
        return _inputs.to_feature_matrix(table, self._categories)

    def _fit_target(self, y: Any, weights: Any, row_count: int) -> tuple[Array, Array | None]:
        if y is None:
            raise ValueError(f"{self!r} requires y to be passed, but the target y is None.")
        y = np.asarray(y)
        if y.ndim != 1 or y.dtype.kind == "c":
            y = validation.column_or_1d(y, warn=True)
        if len(y) != row_count:
            raise InputError(f"X has {row_count} samples, and y has {len(y)}. Give a y for each.")
        return self._encode_target(
            y, None if weights is None else _validate_weights(weights, row_count)
        )

    def _encode_target(self, y: NDArray[Any], weights: Array | None) -> tuple[Array, Array | None]:
        return np.asarray(y, np.float64), weights

    def _format_hyperparameters(self, row_count: int) -> dict[str, str]:
        return self._parameters.format_options(vars(self))

    def _uses_holdout(self, row_count: int) -> bool:
        """Returns whether the learner holds out validation rows from `row_count` training rows."""
        return False

    def _get_categorical_features(self) -> list[Any]:
        return []

    def _get_seed(self) -> int:
        random_state = self.random_state
        if random_state is None or isinstance(random_state, numbers.Integral):
            return int(random_state or 0) % 2**31
        return int(check_random_state(random_state).randint(2**31 - 1))

    def _get_thread_count(self) -> int:
        job_count = self.n_jobs
        if job_count is None or job_count == -1:
            return 0
        return int(job_count if job_count >= 0 else joblib.effective_n_jobs(job_count))


class Regressor(RegressorMixin, Estimator):
    def predict(self, X: Any) -> Array:
        return self._predict(X)


class Classifier(ClassifierMixin, Estimator):
    def predict(self, X: Any) -> NDArray[Any]:
        """Returns the most probable class for each row of `X`."""
        class_indices = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_.take(class_indices))

    def predict_proba(self, X: Any) -> Array:
        return self._predict(X).reshape(-1, len(self.classes_))

    def _encode_target(self, y: NDArray[Any], weights: Array | None) -> tuple[Array, Array | None]:
        if y.dtype.kind not in "iub":
            multiclass.check_classification_targets(y)
        self.classes_: NDArray[Any] = np.unique(y)
        if len(self.classes_) < 2:
            raise InputError(f"y has one class, {y[0]}, so there is nothing to learn.")
        if getattr(self, "class_weight", None) is not None:
            weights = compute_sample_weight(self.class_weight, y) * (
                1 if weights is None else weights
            )
            weights = _validate_weights(weights, len(y))
        return np.searchsorted(self.classes_, y).astype(np.float64), weights


def _count_cells(features: _inputs.FeatureMatrix) -> int:
    return len(features) * len(features[0]) if isinstance(features, list) else features.size


def _validate_weights(sample_weight: Any, row_count: int) -> Array:
    weights = (
        np.full(row_count, float(sample_weight))  # type: ignore[arg-type]
        if np.isscalar(sample_weight)
        else np.asarray(sample_weight, np.float64)
    )
    if weights.shape != (row_count,):
        raise InputError(f"sample_weight has the shape {weights.shape}. Give {row_count} numbers.")
    if not (weights.min() >= 0 and 0 < weights.max() <= 1e30):
        raise InputError(
            "sample_weight must hold at least one non-zero weight, and none that is negative, NaN "
            "or past 1e30."
        )
    return weights
