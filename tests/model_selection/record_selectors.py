"""Records scikit-learn's selector scores, ridge fits and scaling on a generated table."""

import json
from pathlib import Path

import numpy as np
import sklearn
from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_selection import RFE, f_regression, mutual_info_regression
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

rng = np.random.default_rng(0)
x = np.round(rng.normal(size=(300, 6)), 6)
x[:, 4] = np.round(x[:, 4], 1)  # Creates ties, so that the estimator's jitter affects the result.
x[:, 5] = rng.integers(0, 4, 300)  # A categorical feature.
y = 2 * x[:, 0] + x[:, 1] ** 2 + 0.5 * x[:, 2] + x[:, 4] + 3 * (x[:, 5] == 2)
y = np.round(y + rng.normal(0, 0.3, 300), 6)

mutual_information = np.array(
    [mutual_info_regression(x, y, discrete_features=[5], random_state=seed) for seed in range(30)]
)
scaled_features = StandardScaler().fit_transform(x[:, :5])
reference_outputs = {
    "scikit-learn": sklearn.__version__,
    "x": x.T.tolist(),
    "y": y.tolist(),
    "f": f_regression(x[:, :5], y)[0].tolist(),
    "least_information": mutual_information.min(axis=0).tolist(),
    "most_information": mutual_information.max(axis=0).tolist(),
    "rfe": RFE(RandomForestRegressor(random_state=0), n_features_to_select=1)
    .fit(x[:, :5], y)
    .ranking_.argsort()
    .tolist(),
    "ridge": Ridge(alpha=30).fit(scaled_features, y).predict(scaled_features[:10]).tolist(),
}
Path(__file__).with_name("selectors.json").write_text(json.dumps(reference_outputs) + "\n")
