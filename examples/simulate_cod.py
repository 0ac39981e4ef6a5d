"""Writes a simulated record of one river station to standard output. No value in it was measured.

Its size, means, spreads and correlations with COD are close to those published for Toilchun
station, South Korea, in the COD study that `cod.toml` follows. Season, storms and organic load
drive every parameter, so the inputs are correlated with each other as a river's are.
"""

import math
import random
from collections.abc import Iterator
from datetime import date, timedelta

from simulation import Parameter, advance_ar1, compute_season_driver, mask_randomly, print_table

SAMPLE_COUNT = 368
FIRST_DAY = date(2012, 1, 9)
MISSING_FRACTION = 0.008

# The drivers are temperature, runoff and organic load.
INPUTS = (
    Parameter("pH", 7.82, 0.36, 1, (0.15, -0.3, 0)),
    Parameter("DO (mg/L)", 10.79, 2.09, 1, (-0.88, -0.1, -0.05)),
    Parameter("SS (mg/L)", 8.28, 21.7, 1, (0.3, 0.75, 0.3), True, 0.2),
    Parameter("TN (mg/L)", 4.30, 1.42, 3, (-0.5, 0.35, 0), True),
    Parameter("TP (mg/L)", 0.054, 0.049, 3, (0.35, 0.62, 0.5), True, 0.005),
    Parameter("TOC (mg/L)", 2.55, 1.39, 1, (0.33, 0.6, 0.69), True),
    Parameter("Tw (°C)", 15.58, 7.19, 1, (0.975, 0, 0)),
    Parameter("SC (µS/cm)", 272, 42.2, 0, (-0.1, -0.6, 0.05)),
    Parameter("DIS (m³/s)", 1.14, 4.19, 3, (0.25, 0.85, 0), True),
    Parameter("BOD5 (mg/L)", 0.78, 0.53, 1, (0.2, 0.3, 0.58), True, 0.3),
)
TARGET = Parameter("COD (mg/L)", 3.76, 1.73, 1, (0.34, 0.66, 0.64), True)


def generate_weekly_drivers(generator: random.Random) -> Iterator[tuple[date, list[float]]]:
    load = 0.0
    for week in range(SAMPLE_COUNT):
        day = FIRST_DAY + timedelta(weeks=week, days=generator.randrange(3))
        # The monsoon comes in summer.
        is_storm = generator.random() < 0.06 * (1 + compute_season_driver(day) / math.sqrt(2))
        runoff = generator.gauss(2.4, 0.5) if is_storm else generator.gauss(-0.15, 0.7)
        load = advance_ar1(load, 0.6, generator)
        yield day, [compute_season_driver(day), runoff, load]


def generate_rows(generator: random.Random) -> Iterator[list[str]]:
    yield ["date", *(parameter.header for parameter in (*INPUTS, TARGET))]
    for day, drivers in generate_weekly_drivers(generator):
        inputs = [parameter.sample_formatted(drivers, generator) for parameter in INPUTS]
        masked_inputs = mask_randomly(inputs, MISSING_FRACTION, generator)
        yield [day.isoformat(), *masked_inputs, TARGET.sample_formatted(drivers, generator)]


if __name__ == "__main__":
    print_table(generate_rows, __doc__)
