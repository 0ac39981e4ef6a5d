"""Writes a simulated survey of water sources to standard output. No value in it was measured.

The number of samples from each kind of source, and each parameter's mean and spread there, are
drawn from those published for Ayanfuri, Ghana, in the arsenic study that `arsenic.toml` follows.
The paper gives no correlations and no positions, so those are invented: arsenic rises with pH and
with dissolved salts, as the paper found, and towards an imaginary mine.
"""

import math
import random
from collections.abc import Iterator

from simulation import Parameter, print_table

SOUTH, WEST, SIDE_LENGTH = 5.917, -1.95, 0.083  # The study area, in degrees.

# The drivers are alkalinity, dissolved salts and proximity to the mine.
SURFACE_WATER = (
    Parameter("pH", 6.35, 0.77, 2, (0.95, 0, 0.2)),
    Parameter("Turbidity (NTU)", 1313, 11465, 1, (0.1, 0, 0.6), True),
    Parameter("TDS (mg/L)", 104, 130, 1, (0.1, 0.92, 0.25), True),
    Parameter("Conductivity (µS/cm)", 184, 207, 1, (0.1, 0.94, 0.25), True),
    Parameter("As (µg/L)", 28.5, 65.9, 1, (0.7, 0.35, 0.55), True, 2),
)
GROUNDWATER = (
    Parameter("pH", 5.73, 0.58, 2, (0.95, 0, 0.2)),
    Parameter("Turbidity (NTU)", 18.2, 27.4, 1, (0, 0, 0.2), True),
    Parameter("TDS (mg/L)", 150, 100, 1, (0.1, 0.92, 0.25), True),
    Parameter("Conductivity (µS/cm)", 246, 141, 1, (0.1, 0.94, 0.25), True),
    Parameter("As (µg/L)", 4.23, 7.59, 1, (0.75, 0.35, 0.45), True, 2),
)
SOURCES = (("Surface water", 243, SURFACE_WATER), ("Groundwater", 354, GROUNDWATER))


def compute_mine_proximity(east: float, north: float) -> float:
    """Returns the proximity driver at (`east`, `north`) in the unit square.

    The mine lies along the square's diagonal.
    """
    mean_offset, offset_sd = 1 / 3, math.sqrt(1 / 18)
    return (mean_offset - abs(east - north)) / offset_sd


def generate_rows(generator: random.Random) -> Iterator[list[str]]:
    yield ["source", "latitude", "longitude", *(parameter.header for parameter in GROUNDWATER)]
    for source, sample_count, parameters in SOURCES:
        for _ in range(sample_count):
            east, north = generator.random(), generator.random()
            drivers = [
                generator.gauss(0, 1),
                generator.gauss(0, 1),
                compute_mine_proximity(east, north),
            ]
            coordinates = [f"{SOUTH + SIDE_LENGTH * north:.4f}", f"{WEST + SIDE_LENGTH * east:.4f}"]
            yield [
                source,
                *coordinates,
                *(parameter.sample_formatted(drivers, generator) for parameter in parameters),
            ]


if __name__ == "__main__":
    print_table(generate_rows, __doc__)
