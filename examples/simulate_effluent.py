"""Writes a simulated log of a treatment plant to standard output. No value in it was measured.

It has the five targets and the kinds of input of the study that `effluent.toml` follows. That paper
has no table of statistics. The targets' SDs here follow from its errors and R2 values, and, as it
found, the effluent's volatile solids are the strongest predictor. All else is invented.
"""

import random
from collections.abc import Iterator
from datetime import date, timedelta

from simulation import Parameter, advance_ar1, compute_season_driver, mask_randomly, print_table

DAY_COUNT = 365
FIRST_DAY = date(2022, 1, 1)
MISSING_FRACTION = 0.02

# The drivers are temperature, rain, incoming load, loss of solids, and loss of nitrogen removal.
INPUTS = (
    Parameter("Flow (m³/d)", 52000, 9000, 0, (0, 0.9, 0.1, 0, 0), True),
    Parameter("Influent COD (mg/L)", 620, 170, 0, (0.1, -0.35, 0.85, 0, 0), True),
    Parameter("Influent BOD (mg/L)", 300, 90, 0, (0.1, -0.35, 0.8, 0, 0), True),
    Parameter("Influent TSS (mg/L)", 330, 120, 0, (0, 0.1, 0.75, 0, 0), True),
    Parameter("Influent TN (mg/L)", 62, 13, 0, (0, -0.45, 0.7, 0, 0.2), True),
    Parameter("Influent TP (mg/L)", 7.5, 2, 1, (0, -0.4, 0.7, 0, 0), True),
    Parameter("Effluent VSS (mg/L)", 17, 28, 1, (0, 0.3, 0.1, 0.94, 0), True),
    Parameter("Effluent dissolved COD (mg/L)", 28, 8, 0, (-0.2, -0.1, 0.7, 0.2, 0.2), True),
    Parameter("Effluent NH4-N (mg/L)", 1.6, 1.8, 1, (-0.45, 0.1, 0.3, 0, 0.6), True, 0.1),
    Parameter("Effluent NO3-N (mg/L)", 5.5, 2, 1, (0.1, -0.2, 0.1, 0, 0.8), True),
    Parameter("MLSS (mg/L)", 4200, 600, 0, (-0.4, -0.1, 0.3, 0.3, 0)),
    Parameter("Sludge volume (mL/L)", 420, 90, 0, (-0.3, 0, 0.1, 0.55, 0), True),
    Parameter("Tank pH", 7.2, 0.2, 1, (0, -0.1, 0.1, 0, 0.35)),
    Parameter("Tank temperature (°C)", 20, 4, 1, (0.95, -0.15, 0, 0, 0)),
    Parameter("Salinity (ppt)", 1.4, 0.4, 1, (0.2, -0.5, 0, 0, 0), True),
    Parameter("Return sludge (m³/d)", 41000, 6000, 0, (0, 0.55, 0, 0.2, 0), True),
    Parameter("Methanol (kg/d)", 380, 150, 0, (-0.2, 0, 0, 0, -0.4), True),
    Parameter("Iron (kg/d)", 520, 140, 0, (0, 0, 0.35, 0, 0), True),
    Parameter("Blower energy (kWh)", 910, 130, 0, (0.3, -0.1, 0.55, 0, -0.2)),
)
TARGETS = (
    Parameter("Effluent COD (mg/L)", 48, 27, 0, (-0.08, 0.2, 0.42, 0.82, 0.08), True),
    Parameter("Effluent BOD (mg/L)", 7, 4.9, 1, (-0.1, 0.2, 0.35, 0.78, 0.1), True),
    Parameter("Effluent TSS (mg/L)", 26, 44, 1, (0, 0.3, 0.1, 0.94, 0), True),
    Parameter("Effluent TN (mg/L)", 9.5, 1.8, 1, (-0.2, -0.05, 0.25, 0.35, 0.76), True),
    Parameter("Effluent TP (mg/L)", 0.9, 0.54, 2, (0.1, 0.05, 0.3, 0.72, 0), True),
)


def classify_weather(rain: float) -> str:
    return "rain" if rain > 0.9 else "cloud" if rain > 0 else "sun"


def generate_rows(generator: random.Random) -> Iterator[list[str]]:
    yield ["date", "Weather", *(parameter.header for parameter in (*INPUTS, *TARGETS))]
    autocorrelations = (0.4, 0.6, 0.5, 0.7)
    ar1_drivers = [0.0] * len(autocorrelations)
    for day_index in range(DAY_COUNT):
        day = FIRST_DAY + timedelta(days=day_index)
        ar1_drivers = [
            advance_ar1(*pair, generator)
            for pair in zip(ar1_drivers, autocorrelations, strict=True)
        ]
        drivers = [compute_season_driver(day), *ar1_drivers]
        inputs = [parameter.sample_formatted(drivers, generator) for parameter in INPUTS]
        masked_inputs = mask_randomly(inputs, MISSING_FRACTION, generator)
        targets = [parameter.sample_formatted(drivers, generator) for parameter in TARGETS]
        yield [day.isoformat(), classify_weather(ar1_drivers[0]), *masked_inputs, *targets]


if __name__ == "__main__":
    print_table(generate_rows, __doc__)
