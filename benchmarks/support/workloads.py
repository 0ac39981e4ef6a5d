"""The workloads of the engine benchmark, and the reference libraries' timing of each."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
import thalweg
from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_selection import RFE, mutual_info_regression
from threadpoolctl import threadpool_limits

from support import reference_libraries
from support.harness import CORE_COUNT
from support.tables import SimulatedTable, TableShape
from support.timing import Settings, time_repeatedly

# Up to this row count, a reference library may be faster on one thread.
MAX_SINGLE_THREAD_ROWS = 10_000


@dataclass(frozen=True, order=True)
class ReferenceTiming:
    seconds: float
    library: str
    error: float | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Workload:
    operation: str  # The operation name that thalweg-engine-driver accepts.
    method: str
    shape: TableShape
    min_speedup: float
    run_references: Callable[[Workload, SimulatedTable], list[ReferenceTiming]]
    count: int = 0  # The number of rows to predict or explain, or of features to select.
    settings: Settings = field(default_factory=dict)

    def __str__(self) -> str:
        rows = f" on {self.count:,}" if self.operation in ("predict", "shap") else ""
        settings = "".join(f", {name}={value}" for name, value in self.settings.items())
        return f"{self.operation}{rows}: {self.method}, {self.shape}{settings}"


def time_reference_fit(
    workload: Workload, table: SimulatedTable, thread_count: int
) -> ReferenceTiming:
    with threadpool_limits(thread_count):
        fit = partial(
            reference_libraries.fit_reference,
            workload.method,
            table,
            workload.settings,
            thread_count,
        )
        seconds, model = time_repeatedly(fit)
    return ReferenceTiming(
        seconds, "original", table.compute_error(model.predict(table.test_features))
    )


def time_fits(workload: Workload, table: SimulatedTable) -> list[ReferenceTiming]:
    results = [time_reference_fit(workload, table, CORE_COUNT)]
    if table.shape.row_count <= MAX_SINGLE_THREAD_ROWS and results[0].seconds < 1:
        results.append(time_reference_fit(workload, table, 1))
    if workload.method == "random_forest":
        columns = reference_libraries.to_ydf_columns(table.train[0])
        seconds, forest = time_repeatedly(
            lambda: reference_libraries.fit_ydf_forest(table, columns, workload.settings)
        )
        predicted = forest.predict(
            reference_libraries.to_ydf_columns(table.test_features), use_slow_engine=True
        )
        results.append(
            ReferenceTiming(
                seconds,
                "YDF",
                table.compute_error(predicted > 0.5 if workload.shape.class_count else predicted),
            )
        )
    return results


def time_calls(
    name: str, call: reference_libraries.PredictFunction, batches: list[Any]
) -> ReferenceTiming:
    call_counter = count()
    return ReferenceTiming(
        time_repeatedly(lambda: call(batches[next(call_counter) % len(batches)]))[0], name
    )


def make_batches(workload: Workload, table: SimulatedTable) -> list[Any]:
    """Returns the input batches. A single-row workload cycles through 100 different rows."""
    return [
        table.test_features[start : start + workload.count]
        for start in range(100 if workload.count == 1 else 1)
    ]


def time_predictions(workload: Workload, table: SimulatedTable) -> list[ReferenceTiming]:
    model = reference_libraries.fit_reference(workload.method, table, workload.settings)
    if workload.method == "random_forest" and workload.count == 1:
        model.n_jobs = 1
    with threadpool_limits(1 if workload.count == 1 else CORE_COUNT):
        call = reference_libraries.get_fastest_predictor(workload.method, model)
        return [time_calls("original", call, make_batches(workload, table))]


def time_compiled_predictions(workload: Workload, table: SimulatedTable) -> list[ReferenceTiming]:
    compiled = reference_libraries.compile_lightgbm(
        reference_libraries.fit_reference(workload.method, table, workload.settings)
    )
    ydf_model = reference_libraries.fit_ydf_booster(
        table, reference_libraries.to_ydf_columns(table.train[0])
    )
    batches, thread_count = make_batches(workload, table), 1 if workload.count == 1 else CORE_COUNT
    return [
        time_calls("lleaves", partial(compiled.predict, n_jobs=thread_count), batches),
        time_calls(
            "YDF",
            partial(ydf_model.predict, num_threads=thread_count),
            list(map(reference_libraries.to_ydf_columns, batches)),
        ),
    ]


def time_explanations(workload: Workload, table: SimulatedTable) -> list[ReferenceTiming]:
    model = reference_libraries.fit_reference(workload.method, table, workload.settings)
    rows = [pd.DataFrame(table.test_features[: workload.count])]
    return [
        time_calls(name, call, rows)
        for name, call in reference_libraries.create_explainers(model).items()
    ]


def time_selections(workload: Workload, table: SimulatedTable) -> list[ReferenceTiming]:
    def select_features(thread_count: int) -> Any:
        if workload.method == "mutual_information":
            return mutual_info_regression(*table.train, random_state=0, n_jobs=thread_count)
        forest = RandomForestRegressor(random_state=0, n_jobs=thread_count)
        return RFE(forest, n_features_to_select=workload.count).fit(*table.train)

    thread_counts = (
        (CORE_COUNT,)
        if workload.method == "rfe" and workload.shape.row_count > 1000
        else (1, CORE_COUNT)
    )
    return [
        ReferenceTiming(time_repeatedly(partial(select_features, thread_count))[0], "original")
        for thread_count in thread_counts
    ]


def time_python_package(workload: Workload, table: SimulatedTable) -> float:
    """Returns the seconds that `workload` takes with the equivalent estimator in `thalweg`."""
    reference_class = reference_libraries.get_reference_class(workload.method, table)
    estimator, train = getattr(thalweg, reference_class.__name__)(**workload.settings), table.train
    if workload.operation == "fit":
        return time_repeatedly(lambda: estimator.fit(*train))[0]
    estimator.fit(*train)
    call = estimator.predict if workload.operation == "predict" else estimator.shap_values
    return time_calls("", call, make_batches(workload, table)).seconds


def compute_thalweg_error(table: SimulatedTable, raw_predictions: list[float]) -> float:
    class_count = table.shape.class_count
    return table.compute_error(
        np.reshape(raw_predictions, (-1, class_count)).argmax(axis=1)
        if class_count
        else np.array(raw_predictions)
    )
