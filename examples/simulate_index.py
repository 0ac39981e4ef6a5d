"""Writes simulated samples of three rivers to standard output. No value in it was measured.

The sampling follows the study that `index.toml` follows: 7 stations in each of 11 months, 20
stations once, and 15 stations in each season. Its values are only plausible ones. Pollution rises
downstream and in warm weather, and each river has its own level of it.
"""

import random
from collections.abc import Iterator
from datetime import date, timedelta

from simulation import Parameter, compute_season_driver, print_table

STATIONS_PER_DAY = 4
# Per river: station count, first day of each survey, and baseline pollution level.
RIVERS = {
    "Plains": (7, [date(2022, month, 7) for month in range(1, 12)], 0.0),
    "Mountain": (20, [date(2022, 5, 16)], -0.3),
    "Farmland": (15, [date(2021, month, 12) for month in (1, 4, 7, 10)], 0.3),
}

# The drivers are temperature and pollution.
PARAMETERS = (
    Parameter("Tw (°C)", 17.5, 6.0, 1, (0.93, 0.1)),
    Parameter("DO (mg/L)", 7.4, 2.0, 1, (-0.4, -0.88)),
    Parameter("BOD5 (mg/L)", 4.6, 4.0, 1, (0.15, 0.88), True, 1),
    Parameter("COD (mg/L)", 16.0, 11.0, 1, (0.1, 0.85), True),
    Parameter("pH", 7.85, 0.28, 2, (0.2, -0.2)),
    Parameter("NO3-N (mg/L)", 1.9, 1.5, 2, (-0.15, 0.65), True),
    Parameter("PO4-P (mg/L)", 0.09, 0.11, 2, (0.1, 0.72), True, 0.01),
    Parameter("EC (µS/cm)", 820, 340, 0, (0.3, 0.5), True),
)


def generate_rows(generator: random.Random) -> Iterator[list[str]]:
    yield ["date", "river", "station", *(parameter.header for parameter in PARAMETERS)]
    for river, (station_count, days, pollution_level) in RIVERS.items():
        for first_day in days:
            for station in range(station_count):
                day = first_day + timedelta(days=station // STATIONS_PER_DAY)
                downstream = 2.4 * (station / (station_count - 1) - 0.5)
                pollution = (
                    pollution_level
                    + downstream
                    + 0.2 * compute_season_driver(day)
                    + generator.gauss(0, 0.55)
                )
                cells = [
                    parameter.sample_formatted([compute_season_driver(day), pollution], generator)
                    for parameter in PARAMETERS
                ]
                yield [day.isoformat(), river, f"{river[0]}{station + 1:02}", *cells]


if __name__ == "__main__":
    print_table(generate_rows, __doc__)
