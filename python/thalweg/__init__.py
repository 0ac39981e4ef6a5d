"""Validated, explained models of water quality.

`study` runs a complete analysis in one call. The estimators are drop-in replacements for those of
scikit-learn, XGBoost, LightGBM, CatBoost and NGBoost.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from thalweg._core import InputError as InputError
    from thalweg.commands import explore as explore
    from thalweg.commands import figures as figures
    from thalweg.commands import index as index
    from thalweg.commands import study as study
    from thalweg.estimators import *  # noqa: F403
    from thalweg.models import Model as Model
    from thalweg.models import load as load
    from thalweg.results import Exploration as Exploration
    from thalweg.results import Index as Index
    from thalweg.results import Study as Study
    from thalweg.tables import read as read

# Exports are imported lazily: importing scikit-learn and pandas takes a second, which must not
# delay the `thalweg` command.
_EXPORTS = {
    "_core": "InputError",
    "commands": "explore figures index study",
    "models": "Model load",
    "results": "Exploration Index Study",
    "tables": "read",
    "estimators": """AdaBoostClassifier AdaBoostRegressor BlendRegressor CatBoostClassifier
        CatBoostRegressor DecisionTreeClassifier DecisionTreeRegressor ExtraTreesClassifier
        ExtraTreesRegressor GradientBoostingClassifier GradientBoostingRegressor
        HistGradientBoostingClassifier HistGradientBoostingRegressor LGBMClassifier LGBMRegressor
        LinearClassifier LinearRegressor NGBClassifier NGBRegressor RandomForestClassifier
        RandomForestRegressor SVR XGBClassifier XGBRegressor""",
}
_MODULE_BY_EXPORT = {name: module for module, names in _EXPORTS.items() for name in names.split()}
__all__ = list(_MODULE_BY_EXPORT)
__version__: str


def __dir__() -> list[str]:
    return sorted({*__all__, *importlib.import_module("thalweg._core").analyses, "__version__"})


if not TYPE_CHECKING:

    def __getattr__(name):
        if name == "__version__":
            return importlib.import_module("thalweg._core").version
        if name in _MODULE_BY_EXPORT:
            export = getattr(importlib.import_module(f"thalweg.{_MODULE_BY_EXPORT[name]}"), name)
        elif not name.startswith("_") and name in importlib.import_module("thalweg._core").analyses:
            export = importlib.import_module("thalweg.commands").make_analysis_function(name)
        else:
            raise AttributeError(f"module 'thalweg' has no attribute {name!r}")
        globals()[name] = export
        return export
