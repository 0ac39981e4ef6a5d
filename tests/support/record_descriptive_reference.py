"""Records reference outputs of SciPy, scikit-learn and umap-learn on generated tables."""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from scipy import stats
from sklearn.manifold import trustworthiness
from sklearn.preprocessing import StandardScaler
from sklearn.svm import OneClassSVM
from umap import UMAP

rng = np.random.default_rng(0)


def record_kaplan_meier() -> dict[str, Any]:
    """Records a Kaplan-Meier fit. SciPy's is for right-censored data, so values are negated."""
    values = np.round(rng.lognormal(0, 1, 80), 1)
    limits = rng.choice([0.3, 0.5, 1, 2], 80)
    detected, limits = values[values >= limits], limits[values < limits]
    curve = stats.ecdf(stats.CensoredData(uncensored=-detected, right=-limits)).sf
    steps = np.unique(detected)
    cumulative_probabilities = curve.evaluate(-steps - 0.01)
    probabilities = np.diff(cumulative_probabilities, prepend=curve.probabilities[-1])
    distribution = stats.rv_discrete(
        values=([limits.min() - 1e-12, *steps], [curve.probabilities[-1], *probabilities])
    )
    return {
        "detected": detected.tolist(),
        "limits": limits.tolist(),
        "steps": steps.tolist(),
        "share_up_to": cumulative_probabilities.tolist(),
        "least_mean": steps @ probabilities,
        "mean": distribution.mean(),
        "sd": distribution.std() * np.sqrt(80 / 79),
        "quartiles": distribution.ppf([0.25, 0.5, 0.75]).tolist(),
    }


def record_anova(shift: float) -> dict[str, Any]:
    first_group, second_group = (
        np.round(rng.normal(shift, 2, 7), 3),
        np.round(rng.normal(0, 1, 40), 3),
    )
    f, p = stats.f_oneway(first_group, second_group)
    return {"one": first_group.tolist(), "other": second_group.tolist(), "f": f, "p": p}


def record_correlation() -> dict[str, Any]:
    """Records correlations of data with ties and missing values, which are encoded as -1."""
    x = np.round(rng.lognormal(0, 1, 60), 1)
    y = np.round(x * rng.lognormal(0, 1, 60), 0)
    x[::7] = y[::5] = -1
    is_complete = (x >= 0) & (y >= 0)
    return {
        "x": x.tolist(),
        "y": y.tolist(),
        "pearson": stats.pearsonr(x[is_complete], y[is_complete])[0],
        "spearman": stats.spearmanr(x[is_complete], y[is_complete])[0],
    }


def record_multivariate() -> dict[str, Any]:
    """Records outlier scores and UMAP results for 12 variables, 3 latent factors and 2 clusters."""
    latent_factors = rng.normal(size=(300, 3)) + 3 * (np.arange(300) % 3 == 0)[:, None]
    x = np.round(latent_factors @ rng.normal(size=(3, 12)) + rng.normal(0, 0.4, (300, 12)), 2)
    z = StandardScaler().fit_transform(x)
    umap_models = [
        UMAP(random_state=seed, n_jobs=1, compatibility_layout=True).fit(z) for seed in range(3)
    ]
    trustworthiness_scores = [
        trustworthiness(z, model.embedding_, n_neighbors=15) for model in umap_models
    ]
    return {
        "x": x.T.tolist(),
        "decisions": OneClassSVM(nu=0.1).fit(z).decision_function(z).round(6).tolist(),
        "graph_weights": umap_models[0]
        .graph_.toarray()
        .sum(axis=1)
        .astype(float)
        .round(4)
        .tolist(),
        "trustworthiness": np.mean(trustworthiness_scores),
    }


reference_outputs = {
    "versions": {name: version(name) for name in ("scipy", "scikit-learn", "umap-learn")},
    "kaplan_meier": record_kaplan_meier(),
    "anova": [record_anova(shift) for shift in (0, 1, 10)],
    "correlation": record_correlation(),
    "samples": record_multivariate(),
}
Path(__file__).with_name("descriptive_reference.json").write_text(
    json.dumps(reference_outputs) + "\n"
)
