"""Times the SHAP values and the fit of a support vector regression, on simulated tables.

Thalweg is timed as a whole `explain`, which also reads the model and the rows and writes a file.
shap's KernelExplainer gets scikit-learn's SVR of the same training rows, and the same rows and 32
background rows; only its `shap_values` is timed, warm. It enumerates all coalitions for up to 11
features and samples them above that; l1_reg=False keeps every feature. Each side times its own fit,
including feature scaling.
"""

import json
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import shap
from sklearn.compose import TransformedTargetRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR
from support.harness import (
    CORE_COUNT,
    measure_median_seconds,
    print_heading,
    print_table,
    run_thalweg,
)

# Training row count, feature count and explained row count.
SHAP_CASES = ((77, 5, 80), (77, 5, 1000), (400, 8, 170), (400, 14, 20))
FIT_ROW_COUNTS = (100, 1000, 4000)
REPEAT_COUNT = 5


def simulate_table(row_count: int, feature_count: int, seed: int) -> pd.DataFrame:
    generator = np.random.default_rng(seed)
    x = generator.normal(size=(row_count, feature_count))
    y = np.sin(x[:, 0]) + x[:, 1] * x[:, 2] + x.mean(axis=1) + generator.normal(0, 0.3, row_count)
    return pd.DataFrame(x).add_prefix("P").assign(y=y).round(4)


def fit_thalweg(table: pd.DataFrame, directory: Path) -> float:
    """Fits an SVR to `table`, writes the model to `directory` and returns the fit's seconds."""
    table.to_csv(directory / "train.csv", index=False)
    design_arguments = ["--target=y", "--inputs=all", "--models=svr", "--split=none", "--cv=0"]
    run_thalweg(
        "study",
        directory / "train.csv",
        *design_arguments,
        f"--threads={CORE_COUNT}",
        "--out",
        directory,
    )
    analysis = json.loads((directory / "result.json").read_text())["analyses"][0]
    return float(analysis["trials"][analysis["winner"]]["training_seconds"])


def fit_scikit_learn(table: pd.DataFrame) -> TransformedTargetRegressor:
    steps = make_pipeline(StandardScaler(), SVR())
    model = TransformedTargetRegressor(steps, transformer=StandardScaler())
    return model.fit(table.drop(columns="y").to_numpy(), table["y"].to_numpy())


def compare_shap(
    row_count: int, feature_count: int, explained_row_count: int, directory: Path
) -> list[str]:
    table, new_samples = (
        simulate_table(row_count, feature_count, 0),
        simulate_table(explained_row_count, feature_count, 1).drop(columns="y"),
    )
    fit_thalweg(table, directory)
    new_samples.to_csv(directory / "new.csv", index=False)
    command = ["explain", str(directory), str(directory / "new.csv"), f"--threads={CORE_COUNT}"]
    thalweg_seconds = measure_median_seconds(
        lambda: run_thalweg(*command, "-o", directory / "values.csv"), REPEAT_COUNT
    )
    shap_rows = pd.read_csv(directory / "values.csv").query("input != '(base)'")
    thalweg_values = shap_rows["shap"].to_numpy().reshape(explained_row_count, feature_count)

    stored_model = json.loads((directory / "model.thalweg").read_bytes().splitlines()[1])["models"][
        0
    ]
    explainer = shap.KernelExplainer(
        fit_scikit_learn(table).predict, np.transpose(stored_model["background"])
    )
    explainer.shap_values(new_samples.to_numpy()[:1], silent=True)
    start = time.perf_counter()
    reference_values = explainer.shap_values(new_samples.to_numpy(), l1_reg=False, silent=True)
    python_seconds = time.perf_counter() - start
    difference = np.abs(thalweg_values - reference_values).max() / table["y"].std()
    times = [
        f"{python_seconds:.2f}",
        f"{thalweg_seconds:.4f}",
        f"{python_seconds / thalweg_seconds:.0f}",
    ]
    return [f"{row_count} x {feature_count}", str(explained_row_count), *times, f"{difference:.1e}"]


def compare_fit(row_count: int, directory: Path) -> list[str]:
    table = simulate_table(row_count, 8, 0)
    thalweg_seconds = float(np.median([fit_thalweg(table, directory) for _ in range(3)]))
    python_seconds = measure_median_seconds(lambda: fit_scikit_learn(table), 3)
    return [
        f"{row_count} x 8",
        f"{python_seconds:.4f}",
        f"{thalweg_seconds:.4f}",
        f"{python_seconds / thalweg_seconds:.1f}",
    ]


def main() -> None:
    print_heading(str(__doc__), ["shap", "scikit-learn"])
    with tempfile.TemporaryDirectory() as temporary_directory:
        times = ["Python (s)", "Thalweg (s)", "Times faster"]
        print_table(
            ["SHAP: training table", "Rows explained", *times, "Largest difference, in SDs of y"],
            [compare_shap(*case, Path(temporary_directory)) for case in SHAP_CASES],
        )
        print_table(
            ["Fit", *times],
            [compare_fit(row_count, Path(temporary_directory)) for row_count in FIT_ROW_COUNTS],
        )


if __name__ == "__main__":
    main()
