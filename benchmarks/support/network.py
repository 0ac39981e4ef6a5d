"""A simulated monitoring network of any size, with realistic data quality problems.

It has skewed and coarsely rounded results, missing values, non-detects, a categorical feature and a
slow trend.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

FloatArray = NDArray[np.float64]

# Header, median, SD of the log, decimals, missing fraction. Extra features repeat the last row.
PARAMETERS = [
    ("pH", 7.5, 0.05, 1, 0.01),
    ("DO (mg/L)", 8, 0.25, 1, 0.01),
    ("Tw", 15, 0.3, 1, 0),
    ("SC (uS/cm)", 400, 0.7, 0, 0.05),
    ("BOD5 (mg/L)", 2, 0.9, 1, 0.1),
    ("SS (mg/L)", 9, 1.2, 0, 0.02),
    ("TN (mg/L)", 2.5, 0.7, 2, 0.05),
    ("TP (mg/L)", 0.08, 1.1, 2, 0.05),
    ("TOC (mg/L)", 3, 0.6, 1, 0.3),
    ("NO3-N (mg/L)", 1.2, 0.8, 2, 0.02),
    ("Turbidity (NTU)", 6, 1.2, 1, 0.02),
    ("Signal", 50, 0.8, 3, 0.05),
]
LAND_USES = ["arable", "forest", "industry", "moor", "pasture", "suburb", "town"]
DRIVER_COUNT = 6
TP_LIMIT = 0.02


def compute_log_cod(scores: FloatArray, land_use: NDArray[np.int64], age: FloatArray) -> FloatArray:
    _, oxygen, temperature, salts, bod, solids, nitrogen, phosphorus, carbon = scores[:9]
    linear_terms = 0.3 * carbon + 0.2 * bod + 0.1 * nitrogen + 0.05 * land_use + 0.2 * age
    nonlinear_terms = 0.15 * np.tanh(2 * solids) * temperature + 0.1 * np.abs(salts)
    return np.asarray(
        1.4 + linear_terms + nonlinear_terms + 0.25 * ((oxygen < -0.5) & (phosphorus > 0))
    )


def write_network(
    path: Path, row_count: int, feature_count: int = 20, station_count: int = 100
) -> Path:
    """Writes a CSV file to `path`: stations sampled in rotation for 30 years, with target COD."""
    generator = np.random.default_rng(0)
    station, visit = np.arange(row_count) % station_count, np.arange(row_count) // station_count
    age = 1 - visit / (visit[-1] + 1)
    drivers = (
        generator.normal(size=(DRIVER_COUNT, row_count))
        + generator.normal(size=(DRIVER_COUNT, station_count))[:, station] / 2
    )
    loadings = generator.normal(size=(feature_count - 1, DRIVER_COUNT)) / 3
    scores = loadings @ drivers + 0.6 * generator.normal(size=(feature_count - 1, row_count))
    land_use = generator.integers(len(LAND_USES), size=station_count)[station]
    hours = ((1 - age) * 30 * 365 * 24).astype("timedelta64[h]")
    columns = {
        "date": np.datetime_as_string(np.datetime64("1995-01-01T00:00") + hours),
        "station": np.char.add("S", station.astype(str)),
        "Land use": np.array(LAND_USES)[land_use],
    }
    for i, score in enumerate(scores):
        header, median, log_sd, decimals, missing_fraction = PARAMETERS[min(i, len(PARAMETERS) - 1)]
        values = np.round(median * np.exp(log_sd * score), decimals)
        values[generator.random(row_count) < missing_fraction] = np.nan
        if header.startswith("TP"):
            values = np.where(values < TP_LIMIT, f"<{TP_LIMIT}", values.astype(object))
        columns[f"{header} {i}" if header == "Signal" else header] = values
    noise = 0.15 * generator.normal(size=row_count)
    columns["COD (mg/L)"] = np.round(np.exp(compute_log_cod(scores, land_use, age) + noise), 1)
    pd.DataFrame(columns).to_csv(path, index=False)
    return path
