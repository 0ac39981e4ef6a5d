"""scikit-learn estimators with the class and parameter names of their reference libraries.

Each `fixed` maps a partly supported parameter of the reference library to its supported values.
"""

from typing import Any, Self

import numpy as np

from thalweg import _mixins
from thalweg._arguments import format_value
from thalweg._estimator import Classifier, Regressor
from thalweg._mixins import CART_FIXED, GINI_FIXED, SQUARED_ERROR_FIXED, Distribution

FixedParameters = dict[str, tuple[Any, ...]]

_VERBOSE_FIXED: FixedParameters = {"verbose": (0,)}
_CLASS_WEIGHT_DEFAULTS = {"class_weight": None}
_XGBOOST_FIXED: FixedParameters = {
    "booster": ("gbtree",),
    "tree_method": ("hist", "auto"),
    "device": ("cpu",),
    "missing": (None, np.nan),
    "enable_categorical": (True, False),
    "importance_type": ("total_gain",),
    "verbosity": (0, 1),
}
_LIGHTGBM_FIXED: FixedParameters = {
    "importance_type": ("gain",),
    "verbose": (-1, 0),
    "verbosity": (-1, 0),
}
_CATBOOST_FIXED: FixedParameters = {
    "task_type": ("CPU",),
    "grow_policy": ("SymmetricTree",),
    "allow_writing_files": (False,),
    "silent": (True,),
    "logging_level": ("Silent",),
    **_VERBOSE_FIXED,
}
_CATBOOST_DEFAULTS = {"cat_features": None, "random_seed": None, "thread_count": None}
_NGBOOST_FIXED: FixedParameters = {
    "Score": ("LogScore", "MLE"),
    "early_stopping_rounds": (None,),
    **_VERBOSE_FIXED,
}
_ENSEMBLE_FIXED: FixedParameters = {"warm_start": (False,), **_VERBOSE_FIXED}
_HISTOGRAM_FIXED: FixedParameters = {
    "scoring": ("loss",),
    "monotonic_cst": (None,),
    "interaction_cst": (None,),
    **_ENSEMBLE_FIXED,
}
_HISTOGRAM_DEFAULTS = {"categorical_features": "from_dtype"}
_GBM_FIXED: FixedParameters = {
    "init": (None,),
    "n_iter_no_change": (None,),
    **SQUARED_ERROR_FIXED,
    **CART_FIXED,
    **_ENSEMBLE_FIXED,
}
_FOREST_FIXED: FixedParameters = {"oob_score": (False,), **CART_FIXED, **_ENSEMBLE_FIXED}
_FOREST_REGRESSOR_DEFAULTS = {"max_features": 1.0, "max_samples": None}
_FOREST_CLASSIFIER_DEFAULTS = {
    "max_features": "sqrt",
    "max_samples": None,
    **_CLASS_WEIGHT_DEFAULTS,
}
_TREE_FIXED: FixedParameters = {"splitter": ("best",), **CART_FIXED}
_ALL_FEATURES_DEFAULTS = {"max_features": None}


class XGBRegressor(
    Regressor,
    _mixins.TreeMixin,
    learner="xgboost",
    fixed={"objective": ("reg:squarederror",), **_XGBOOST_FIXED},
):
    """Thalweg's implementation of the XGBoost algorithm."""


class XGBClassifier(
    Classifier,
    _mixins.ScalePosWeightMixin,
    learner="xgboost",
    fixed={
        "objective": (None, "binary:logistic", "multi:softprob", "multi:softmax"),
        **_XGBOOST_FIXED,
    },
    defaults={"scale_pos_weight": None},
):
    """Thalweg's implementation of the XGBoost algorithm."""


class LGBMRegressor(
    Regressor,
    _mixins.TreeMixin,
    learner="lightgbm",
    fixed={"objective": ("regression", "l2", "mse", "rmse"), **_LIGHTGBM_FIXED},
):
    """Thalweg's implementation of the LightGBM algorithm."""


class LGBMClassifier(
    Classifier,
    _mixins.TreeMixin,
    learner="lightgbm",
    fixed={"objective": (None, "binary", "multiclass"), **_LIGHTGBM_FIXED},
    defaults=_CLASS_WEIGHT_DEFAULTS,
):
    """Thalweg's implementation of the LightGBM algorithm."""


class CatBoostRegressor(
    Regressor,
    _mixins.CatBoostMixin,
    learner="catboost",
    fixed={"loss_function": ("RMSE",), **_CATBOOST_FIXED},
    defaults=_CATBOOST_DEFAULTS,
):
    """Thalweg's implementation of the CatBoost algorithm."""


class CatBoostClassifier(
    Classifier,
    _mixins.CatBoostMixin,
    learner="catboost",
    fixed={"loss_function": (None, "Logloss", "MultiClass"), **_CATBOOST_FIXED},
    defaults=_CATBOOST_DEFAULTS,
):
    """Thalweg's implementation of the CatBoost algorithm."""


class NGBRegressor(
    Regressor,
    _mixins.BaseTreeMixin,
    learner="ngboost",
    fixed=_NGBOOST_FIXED,
    defaults={"Base": None, **_ALL_FEATURES_DEFAULTS},
):
    """Thalweg's implementation of the NGBoost algorithm."""

    def pred_dist(self, X: Any) -> Distribution:
        """Returns each row's distribution, with `.params`, `.interval(0.9)`, `.cdf(limit)`, etc."""
        features, is_log = (
            self._to_feature_matrix(X),
            format_value(self.Dist).lower() == "lognormal",
        )
        loc, loc_plus_scale = (
            self.model_.quantile(features, z, self._get_thread_count()) for z in (0, 1)
        )
        if is_log:
            loc, loc_plus_scale = np.log(loc), np.log(loc_plus_scale)
        return Distribution(is_log, loc, loc_plus_scale - loc)


class NGBClassifier(
    Classifier,
    _mixins.BaseTreeMixin,
    learner="ngboost",
    fixed={"Dist": ("Categorical", "Bernoulli"), **_NGBOOST_FIXED},
    defaults={"Base": None, **_ALL_FEATURES_DEFAULTS},
):
    """Thalweg's implementation of the NGBoost algorithm, for any number of classes."""


class AdaBoostRegressor(
    Regressor,
    _mixins.BaseTreeMixin,
    learner="adaboost",
    defaults={"estimator": None, **_ALL_FEATURES_DEFAULTS},
):
    """Thalweg's implementation of AdaBoost.R2."""


class AdaBoostClassifier(
    Classifier,
    _mixins.BaseTreeMixin,
    learner="adaboost",
    fixed={"algorithm": ("SAMME",), "loss": (None,)},
    defaults={"estimator": None, **_ALL_FEATURES_DEFAULTS},
):
    """Thalweg's implementation of SAMME."""


class HistGradientBoostingRegressor(
    Regressor,
    _mixins.HistGradientBoostingMixin,
    learner="histgbrt",
    fixed={"loss": ("squared_error",), "quantile": (None,), **_HISTOGRAM_FIXED},
    defaults=_HISTOGRAM_DEFAULTS,
):
    """Thalweg's implementation of scikit-learn's histogram gradient boosting."""


class HistGradientBoostingClassifier(
    Classifier,
    _mixins.HistGradientBoostingMixin,
    learner="histgbrt",
    fixed={"loss": ("log_loss",), **_HISTOGRAM_FIXED},
    defaults=_HISTOGRAM_DEFAULTS | _CLASS_WEIGHT_DEFAULTS,
):
    """Thalweg's implementation of scikit-learn's histogram gradient boosting."""


class GradientBoostingRegressor(
    Regressor,
    _mixins.TreeMixin,
    learner="gbm",
    fixed={"loss": ("squared_error",), **_GBM_FIXED},
    defaults=_ALL_FEATURES_DEFAULTS,
):
    """Thalweg's implementation of gradient boosting."""


class GradientBoostingClassifier(
    Classifier,
    _mixins.TreeMixin,
    learner="gbm",
    fixed={"loss": ("log_loss",), **_GBM_FIXED},
    defaults=_ALL_FEATURES_DEFAULTS,
):
    """Thalweg's implementation of gradient boosting."""


class RandomForestRegressor(
    Regressor,
    _mixins.ForestMixin,
    learner="random_forest",
    fixed=SQUARED_ERROR_FIXED | _FOREST_FIXED,
    defaults=_FOREST_REGRESSOR_DEFAULTS,
):
    """Thalweg's implementation of the random forest."""


class RandomForestClassifier(
    Classifier,
    _mixins.ForestMixin,
    learner="random_forest",
    fixed=GINI_FIXED | _FOREST_FIXED,
    defaults=_FOREST_CLASSIFIER_DEFAULTS,
):
    """Thalweg's implementation of the random forest."""


class ExtraTreesRegressor(
    Regressor,
    _mixins.ForestMixin,
    learner="extra_trees",
    fixed=SQUARED_ERROR_FIXED | _FOREST_FIXED,
    defaults=_FOREST_REGRESSOR_DEFAULTS,
):
    """Thalweg's implementation of extremely randomised trees."""


class ExtraTreesClassifier(
    Classifier,
    _mixins.ForestMixin,
    learner="extra_trees",
    fixed=GINI_FIXED | _FOREST_FIXED,
    defaults=_FOREST_CLASSIFIER_DEFAULTS,
):
    """Thalweg's implementation of extremely randomised trees."""


class DecisionTreeRegressor(
    Regressor,
    _mixins.TreeMixin,
    learner="decision_tree",
    fixed=SQUARED_ERROR_FIXED | _TREE_FIXED,
    defaults=_ALL_FEATURES_DEFAULTS,
):
    """Thalweg's implementation of CART."""


class DecisionTreeClassifier(
    Classifier,
    _mixins.TreeMixin,
    learner="decision_tree",
    fixed=GINI_FIXED | _TREE_FIXED,
    defaults=_ALL_FEATURES_DEFAULTS | _CLASS_WEIGHT_DEFAULTS,
):
    """Thalweg's implementation of CART."""


class SVR(Regressor, learner="svr", fixed={"tol": (1e-3,), **_VERBOSE_FIXED}):
    """Support vector regression by libsvm.

    Unlike scikit-learn's, it standardises the inputs and the target itself.
    """

    def fit(self, X: Any, y: Any) -> Self:  # type: ignore[override]
        """Fits the model. There is no `sample_weight`, because libsvm does not support it."""
        return super().fit(X, y)


class LinearRegressor(Regressor, learner="linear"):
    """Ridge regression, with a log transform of skewed variables."""


class LinearClassifier(Classifier, learner="linear", defaults=_CLASS_WEIGHT_DEFAULTS):
    """Logistic regression, with a log transform of skewed features."""


class BlendRegressor(Regressor, learner="blend", defaults={"drift": False}):
    """Thalweg's blend of Gaussian processes, a linear trend and trees.

    Pass drift=True where the rows are in time order and later ones are to be predicted.
    """

    def _uses_holdout(self, row_count: int) -> bool:
        return True
