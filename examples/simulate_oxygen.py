"""Writes a simulated record of an urban stream to standard output. No value in it was measured.

It has the size and years of the Hwanggujicheon record in the study that `oxygen.toml` follows.
That paper gives only scaled values. The means here are its means times the one factor that makes
pH 7.7; the spreads, the correlations and the five stations are invented.
"""

import random
from collections.abc import Iterator
from datetime import date

from simulation import Parameter, advance_ar1, compute_season_driver, print_table

SAMPLE_COUNT = 761
YEARS = range(2008, 2021)
SEWAGE_BY_STATION = {"Upper": -1.0, "Park": -0.4, "Outfall": 1.1, "Bridge": 0.5, "Mouth": -0.2}

# The drivers are temperature, runoff, sewage and algae.
INPUTS = (
    Parameter("pH", 7.7, 0.4, 1, (0.1, -0.2, -0.35, 0.8)),
    Parameter("SS (mg/L)", 18.9, 17, 1, (0.25, 0.75, 0.1, 0.3), True),
    Parameter("Tw (°C)", 19, 6.5, 1, (0.97, 0, 0.1, 0)),
    Parameter("DTP (mg/L)", 0.38, 0.4, 3, (0.1, -0.1, 0.8, -0.2), True),
    Parameter("COD (mg/L)", 11.4, 4, 1, (0.05, 0.3, 0.65, 0.45), True),
)
TOTAL_NITROGEN = Parameter("TN (mg/L)", 8.7, 4, 2, (-0.45, -0.25, 0.78, 0), True)
AMMONIA_TO_NITRATE = Parameter("", 0.65, 0.8, 2, (-0.3, 0, 0.8, -0.1), True)
TARGET = Parameter("DO (mg/L)", 8.9, 2.4, 1, (-0.7, -0.05, -0.42, 0.52))


def sample_nitrogen_forms(drivers: list[float], generator: random.Random) -> list[str]:
    """Samples total, dissolved, ammonia and nitrate nitrogen. No fraction exceeds its total."""
    total = TOTAL_NITROGEN.sample(drivers, generator)
    dissolved = total * generator.uniform(0.9, 0.99)
    inorganic = dissolved * generator.uniform(0.7, 0.9)
    nitrate = inorganic / (1 + AMMONIA_TO_NITRATE.sample(drivers, generator))
    return [f"{value:.2f}" for value in (total, dissolved, inorganic - nitrate, nitrate)]


def generate_monthly_samples(generator: random.Random) -> Iterator[list[str]]:
    load = algae = 0.0
    for year in YEARS:
        for month in range(1, 13):
            day = date(year, month, generator.randint(5, 20))
            runoff = generator.gauss(0.4 * compute_season_driver(day), 0.9)
            load, algae = advance_ar1(load, 0.9, generator), advance_ar1(algae, 0.4, generator)
            for station, sewage in SEWAGE_BY_STATION.items():
                drivers = [
                    compute_season_driver(day),
                    runoff,
                    sewage + 0.65 * load,
                    advance_ar1(algae, 0.8, generator),
                ]
                inputs = [parameter.sample_formatted(drivers, generator) for parameter in INPUTS]
                inputs += sample_nitrogen_forms(drivers, generator)
                yield [
                    day.isoformat(),
                    station,
                    *inputs,
                    TARGET.sample_formatted(drivers, generator),
                ]


def generate_rows(generator: random.Random) -> Iterator[list[str]]:
    forms = [f"{form} (mg/L)" for form in ("TN", "DTN", "NH3-N", "NO3-N")]
    yield ["date", "station", *(parameter.header for parameter in INPUTS), *forms, TARGET.header]
    yield from sorted(generator.sample(list(generate_monthly_samples(generator)), SAMPLE_COUNT))


if __name__ == "__main__":
    print_table(generate_rows, __doc__)
