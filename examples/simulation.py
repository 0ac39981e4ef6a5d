"""Shared code of the data simulators.

A driver is a latent factor that affects many parameters, such as the season. It has a mean near 0
and a standard deviation near 1.
"""

import argparse
import csv
import math
import random
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Parameter:
    header: str
    mean: float
    sd: float
    decimals: int
    weights: Sequence[float]  # One per driver. The noise variance is 1 - sum(weight**2).
    is_lognormal: bool = False
    detection_limit: float = 0

    def sample(self, drivers: Sequence[float], generator: random.Random) -> float:
        noise_sd = math.sqrt(1 - sum(weight**2 for weight in self.weights))
        pairs = zip(self.weights, drivers, strict=True)
        z_score = sum(weight * driver for weight, driver in pairs) + generator.gauss(0, noise_sd)
        if not self.is_lognormal:
            return self.mean + self.sd * z_score
        variance = math.log(1 + (self.sd / self.mean) ** 2)
        return self.mean * math.exp(math.sqrt(variance) * z_score - variance / 2)

    def sample_formatted(self, drivers: Sequence[float], generator: random.Random) -> str:
        value = self.sample(drivers, generator)
        if self.detection_limit and value < self.detection_limit:
            return f"<{self.detection_limit}"
        return f"{value:.{self.decimals}f}"


def compute_season_driver(day: date) -> float:
    """Returns the seasonal temperature driver for `day`, which peaks at the end of July."""
    return math.sqrt(2) * math.cos(2 * math.pi * (day.timetuple().tm_yday - 210) / 365.25)


def advance_ar1(driver: float, autocorrelation: float, generator: random.Random) -> float:
    """Returns the next value of `driver`, an AR(1) process with lag-1 `autocorrelation`."""
    return autocorrelation * driver + generator.gauss(0, math.sqrt(1 - autocorrelation**2))


def mask_randomly(
    cells: Iterable[str], missing_fraction: float, generator: random.Random
) -> list[str]:
    return ["" if generator.random() < missing_fraction else cell for cell in cells]


def print_table(
    generate_rows: Callable[[random.Random], Iterable[list[str]]], description: str | None
) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--seed", type=int, default=0)
    rows = generate_rows(random.Random(parser.parse_args().seed))
    csv.writer(sys.stdout, lineterminator="\n").writerows(rows)
