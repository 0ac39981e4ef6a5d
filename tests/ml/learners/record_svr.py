"""Records scikit-learn's support vector regression, with scaling, on a generated table."""

import json
from pathlib import Path

import numpy as np
import sklearn
from sklearn.compose import TransformedTargetRegressor
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

CASES = [
    {},
    {"C": 30, "gamma": 0.05, "epsilon": 0.02},
    {"kernel": "linear", "C": 0.5},
    {"kernel": "poly", "degree": 3, "coef0": 1},
]

rng = np.random.default_rng(0)
x = np.round(rng.normal([8, 20, 300, 2], [2, 5, 80, 1], (160, 4)), 3)
y = np.round(50 + 9 * np.sin(x[:, 0] / 2) + x[:, 1] * x[:, 3] / 5 + rng.normal(0, 1, 160), 3)
x[rng.random(160) < 0.1, 2] = np.nan


def fit_and_predict(case):
    pipeline = make_pipeline(SimpleImputer(), StandardScaler(), SVR(**case))
    model = TransformedTargetRegressor(pipeline, transformer=StandardScaler())
    return model.fit(x[:120], y[:120]).predict(x[120:]).tolist()


def to_column_lists(rows):
    return [[None if np.isnan(value) else value for value in column] for column in rows.T]


reference_outputs = {
    "scikit-learn": sklearn.__version__,
    "x": to_column_lists(x[:120]),
    "y": y[:120].tolist(),
    "unseen": to_column_lists(x[120:]),
    "cases": [
        {
            "set": {name: str(value) for name, value in case.items()},
            "predicted": fit_and_predict(case),
        }
        for case in CASES
    ],
}
Path(__file__).with_name("svr.json").write_text(json.dumps(reference_outputs) + "\n")
