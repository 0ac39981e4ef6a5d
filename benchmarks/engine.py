"""Benchmarks single fits, prediction, SHAP and feature selection against the fastest libraries.

Tables are simulated, with skew, ties and, where the reference library supports them, missing
values. Both sides start from an in-memory table and have two cores; on small tables a reference
library also runs on one thread, and its faster time is used. Settings are the defaults unless a row
lists them. Thalweg is timed in C++, with the processor's widest SIMD instructions and then with
AVX2, and through its Python package, which may miss the target speedup by 10%. Each time is the
median of the runs in half a second. Error is Thalweg's test error divided by the reference's.
"""

import argparse
import re
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import groupby
from multiprocessing import get_context
from pathlib import Path

from support import reference_libraries, workloads
from support.harness import print_heading, print_table
from support.reference_libraries import LEARNERS_SUPPORTING_MISSING, REFERENCE_LEARNERS
from support.tables import SimulatedTable, TableShape
from support.timing import measure_added_megabytes, run_engine_driver
from support.workloads import Workload

MILLION_ROW_SHAPE = TableShape(1_000_000, 30)
EXACT_SPLIT_LEARNERS = ("gbm", "adaboost", "ngboost")
TABLE_HEADER = (
    "Work",
    "Peer",
    "Its seconds",
    "Ours",
    "Times faster",
    "AVX2",
    "Python",
    "Error",
    "Aim",
    "Met",
)


def make_fit_workload(
    learner: str, shape: TableShape, min_speedup: float, iteration_count: int | None = None
) -> Workload:
    shape = shape if learner in LEARNERS_SUPPORTING_MISSING else shape.disable_missing()
    settings = {REFERENCE_LEARNERS[learner][0]: iteration_count} if iteration_count else {}
    return Workload("fit", learner, shape, min_speedup, workloads.time_fits, settings=settings)


def generate_small_fits() -> Iterator[Workload]:
    for learner in REFERENCE_LEARNERS:
        yield make_fit_workload(learner, TableShape(350, 10), 5 if learner == "lightgbm" else 10)
    for learner in REFERENCE_LEARNERS:
        yield make_fit_workload(
            learner, TableShape(5_000, 20), 15 if learner in EXACT_SPLIT_LEARNERS else 3
        )
    for shape in (TableShape(5_000, 20, class_count=3), TableShape(5_000, 20, has_categories=True)):
        yield from (make_fit_workload(learner, shape, 3) for learner in LEARNERS_SUPPORTING_MISSING)
    yield from (
        make_fit_workload(learner, TableShape(1_000, 200), 3)
        for learner in LEARNERS_SUPPORTING_MISSING
    )


def generate_large_fits() -> Iterator[Workload]:
    """Slow reference libraries run fewer iterations, so Thalweg's fixed costs count more."""
    for shape, iteration_count in ((TableShape(100_000, 20), 10), (MILLION_ROW_SHAPE, 2)):
        for class_count in (0, 2):
            table_shape = replace(shape, class_count=class_count)
            for learner in LEARNERS_SUPPORTING_MISSING:
                yield make_fit_workload(
                    learner, table_shape, 2, 200 if learner == "catboost" else None
                )
            yield from (
                make_fit_workload(learner, table_shape, 2, iteration_count)
                for learner in (*EXACT_SPLIT_LEARNERS, "random_forest")
            )
    for learner in LEARNERS_SUPPORTING_MISSING:
        yield make_fit_workload(
            learner,
            TableShape(100_000, 20, class_count=3),
            2,
            200 if learner == "catboost" else None,
        )


def generate_inference_and_selection_workloads() -> Iterator[Workload]:
    shape = TableShape(5_000, 20, test_row_count=1_000_000, has_missing=False)
    for row_count in (1, 1_000_000):
        for learner in REFERENCE_LEARNERS:
            yield Workload("predict", learner, shape, 4, workloads.time_predictions, row_count)
        yield Workload(
            "predict", "lightgbm", shape, 1, workloads.time_compiled_predictions, row_count
        )
    shape = TableShape(5_000, 20, test_row_count=100_000)
    for depth, max_row_count in ((3, 100_000), (6, 20_000), (9, 3_000), (12, 1_000)):
        for row_count in (10, max_row_count):
            yield Workload(
                "shap",
                "xgboost",
                shape,
                2,
                workloads.time_explanations,
                row_count,
                {"max_depth": depth},
            )
    for selector in ("mutual_information", "rfe"):
        for shape in (TableShape(350, 10), TableShape(2_000, 20)):
            yield Workload(
                "select", selector, shape.disable_missing(), 10, workloads.time_selections, 5
            )


def run_workload(workload: Workload, table: SimulatedTable, path: Path) -> list[str]:
    reference = min(workload.run_references(workload, table))
    native, avx2 = (
        run_engine_driver(
            path,
            instruction_set,
            workload.operation,
            workload.count,
            workload.method,
            workload.settings,
        )
        for instruction_set in ("native", "avx2")
    )
    speedups = [reference.seconds / measurement.seconds for measurement in (native, avx2)]
    python_speedup = (
        None
        if workload.operation == "select"
        else reference.seconds / workloads.time_python_package(workload, table)
    )
    meets_target = min(speedups) >= workload.min_speedup and (
        not python_speedup or python_speedup >= 0.9 * workload.min_speedup
    )
    print(workload, file=sys.stderr)
    return [
        *(str(workload), reference.library, f"{reference.seconds:.3g}", f"{native.seconds:.3g}"),
        *(f"{ratio:.1f}" for ratio in speedups),
        f"{python_speedup:.1f}" if python_speedup else "",
        f"{workloads.compute_thalweg_error(table, native.values) / reference.error:.2f}"
        if reference.error
        else "",
        f"{workload.min_speedup:g}",
        "yes" if meets_target else "no",
    ]


def measure_lightgbm_megabytes(seed: int) -> float:
    table = SimulatedTable(MILLION_ROW_SHAPE, seed)
    return measure_added_megabytes(lambda: reference_libraries.fit_reference("lightgbm", table, {}))


def compare_memory(path: Path, seed: int) -> None:
    """Compares peak memory in fresh processes, which have no freed memory to reuse."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        lightgbm_peak = process.submit(measure_lightgbm_megabytes, seed).result()
    SimulatedTable(MILLION_ROW_SHAPE, seed).write(path)
    thalweg_peak = run_engine_driver(path, "native", "fit", 0, "lightgbm", {}).megabytes
    row = [f"fit: lightgbm, {MILLION_ROW_SHAPE}", f"{lightgbm_peak:.0f}", f"{thalweg_peak:.0f}"]
    header = ["Peak memory beyond the table, MB", "LightGBM", "Ours", "Met"]
    print_table(header, [[*row, "yes" if thalweg_peak <= lightgbm_peak else "no"]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a regular expression for the lines to run")
    parser.add_argument("--seed", type=int, default=0, help="of the tables")
    options = parser.parse_args()
    print_heading(__doc__, reference_libraries.PACKAGES)
    all_workloads = [
        *generate_small_fits(),
        *generate_large_fits(),
        *generate_inference_and_selection_workloads(),
    ]
    selected_workloads = [
        workload for workload in all_workloads if re.search(options.only, str(workload))
    ]
    with tempfile.TemporaryDirectory() as directory:
        path, rows = Path(directory) / "table", []
        for shape, shape_workloads in groupby(selected_workloads, lambda workload: workload.shape):
            table = SimulatedTable(shape, options.seed)
            table.write(path)
            rows += [run_workload(workload, table, path) for workload in shape_workloads]
        print_table(TABLE_HEADER, rows)
        if re.search(options.only, "memory"):
            compare_memory(path, options.seed)


if __name__ == "__main__":
    main()
