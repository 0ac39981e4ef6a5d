"""Times UMAP against umap-learn, and compares the trustworthiness of the embeddings.

Thalweg is timed as a whole `explore`, which also reads the file, computes statistics, finds
outliers and writes the report. umap-learn receives the z-scores that Thalweg embedded, and is timed
warm, excluding imports and compilation. It is not seeded, since a seed would limit it to one
thread. The faster of its default layout and its newer layout is used.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numba
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.manifold import trustworthiness
from support.harness import (
    CORE_COUNT,
    measure_median_seconds,
    print_heading,
    print_table,
    run_thalweg,
)
from umap import UMAP

N_NEIGHBORS = 15
MAX_SCORED_SAMPLES = 5000  # Trustworthiness needs memory quadratic in the sample count.
THALWEG_REPEAT_COUNT = 5

Points = NDArray[np.float64]


def write_simulated_table(row_count: int, directory: Path) -> Path:
    """Writes 15 skewed variables driven by 4 latent factors, in 8 clusters of sites."""
    generator = np.random.default_rng(0)
    latent_factors = generator.normal(0, 1.5, (8, 4))[
        generator.integers(0, 8, row_count)
    ] + generator.normal(size=(row_count, 4))
    logs = latent_factors @ generator.normal(0, 0.3, (4, 15)) + generator.normal(
        0, 0.2, (row_count, 15)
    )
    path = directory / f"simulated_{row_count}.csv"
    pd.DataFrame(np.exp(logs).round(4)).add_prefix("P").to_csv(path, index=False)
    return path


def read_thalweg_embedding(output_directory: Path) -> tuple[Points, Points]:
    """Returns the z-scores and the UMAP coordinates of the embedded samples."""
    samples = pd.read_csv(output_directory / "samples.csv").dropna(subset=["score"])
    embedding = samples[["umap_1", "umap_2"]].to_numpy()
    z_scores = pd.read_csv(output_directory / "z_scores.csv").filter(like="z:").fillna(0).to_numpy()
    is_embedded = ~np.isnan(embedding[:, 0])
    return z_scores[is_embedded], embedding[is_embedded]


def fit_reference_embedding(z_scores: Points, is_default: bool) -> tuple[float, Points]:
    settings = {"compatibility_layout": is_default, "n_jobs": CORE_COUNT}
    # From 4,096 samples umap-learn uses another neighbour search, which must be compiled too.
    UMAP(n_epochs=11, **settings).fit(z_scores[:4100])
    start = time.perf_counter()
    embedding = UMAP(**settings).fit_transform(z_scores)
    return time.perf_counter() - start, embedding


def compare_embeddings(table: Path, output_directory: Path) -> list[str]:
    thalweg_seconds = measure_median_seconds(
        lambda: run_thalweg(
            "explore", table, "--out", output_directory, "--threads", str(CORE_COUNT)
        ),
        THALWEG_REPEAT_COUNT,
    )
    z_scores, thalweg_embedding = read_thalweg_embedding(output_directory)
    runs = [fit_reference_embedding(z_scores, is_default) for is_default in (True, False)]
    python_seconds = min(seconds for seconds, _ in runs)
    subset = np.random.default_rng(0).permutation(len(z_scores))[:MAX_SCORED_SAMPLES]
    trustworthiness_cells = [
        f"{trustworthiness(z_scores[subset], embedding[subset], n_neighbors=N_NEIGHBORS):.3f}"
        for embedding in (runs[0][1], runs[1][1], thalweg_embedding)
    ]
    times = [
        f"{python_seconds:.2f}",
        f"{thalweg_seconds:.3f}",
        f"{python_seconds / thalweg_seconds:.1f}",
    ]
    return [table.stem, "{} x {}".format(*z_scores.shape), *times, *trustworthiness_cells]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=Path, nargs="+", help="in place of the simulated ones")
    options, _ = parser.parse_known_args()
    numba.set_num_threads(min(CORE_COUNT, numba.get_num_threads()))
    print_heading("UMAP", ["umap-learn"])
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        tables = options.tables or [
            write_simulated_table(row_count, directory) for row_count in (500, 5000, 30_000)
        ]
        results = [compare_embeddings(table, directory / "out") for table in tables]
    times = ["umap-learn (s)", "Thalweg (s)", "Times faster"]
    trustworthiness_cells = ["Trustworthiness: default", "newer layout", "Thalweg"]
    print_table(["Table", "Samples x variables", *times, *trustworthiness_cells], results)


if __name__ == "__main__":
    main()
