"""Command results. Each holds its files in memory, so a later run cannot change it."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from thalweg import _core, _figures
from thalweg._arguments import FilePath, to_path
from thalweg._core import InputError
from thalweg.models import Model
from thalweg.tables import parse_output_csv

_MODEL_KEY_COLUMNS = ["target", "group", "split", "selector", "input_set", "model"]


def _make_csv_property(name: str, docstring: str) -> Any:
    def load_table(report: Report) -> pd.DataFrame:
        return report.read_table(name)

    load_table.__doc__ = docstring
    return cached_property(load_table)


class Report:
    """An analysis's output, loaded from the directory `folder`. A notebook displays its report."""

    def __init__(self, analysis_name: str, folder: FilePath) -> None:
        self._analysis_name = analysis_name
        self._origin = to_path(folder).resolve()
        self._input_paths: list[str] = []
        self._options_file = ""
        _core.complete_pending_commit(self._origin)
        paths = [self._origin / name for name in _core.analyses[analysis_name]["file_names"]]
        for path in paths:
            if not path.is_file():
                raise InputError(f"{folder} lacks {path.name}. Give the command's --out directory.")
        self.files = {path.name: path.read_bytes() for path in paths}

    @cached_property
    def summary(self) -> list[str]:
        """The summary lines that the command printed on completion."""
        return []

    def __repr__(self) -> str:
        return "\n".join([f"<thalweg.{type(self).__name__}>", *self.summary])

    def _repr_html_(self) -> str:
        return _figures.wrap_in_iframe(self.html, height=760)

    @property
    def html(self) -> str:
        return self.files["report.html"].decode()

    @property
    def figures(self) -> list[str]:
        """The figure kinds that `figure` accepts."""
        return _core.list_figure_kinds(self.html)

    def figure(self, kind: str) -> _figures.Figure:
        """Returns the figure of `kind`, such as "taylor" or "shap_beeswarm", for a notebook."""
        return _figures.Figure(self.html, kind)

    def read_table(self, name: str) -> pd.DataFrame:
        """Returns the output file `name`.csv as a data frame."""
        return parse_output_csv(self.files[f"{name}.csv"])

    def save(self, folder: FilePath) -> None:
        """Writes the files to `folder` as the command does, replacing its earlier output."""
        _core.save_output(
            self._analysis_name,
            self._origin,
            list(self.files.items()),
            self._input_paths,
            self._options_file,
            to_path(folder),
        )

    def _record_job(self, job: _core.Job, summary_lines: list[str]) -> None:
        """Stores the summary, and the paths of the files that `save` must not replace."""
        self.summary = summary_lines
        self._input_paths = [str(Path(path).absolute()) for path in job.input_paths]
        self._options_file = job.options_file and str(Path(job.options_file).absolute())


class Study(Report):
    metrics = _make_csv_property("metrics", "One row per score of each model.")
    predictions = _make_csv_property(
        "predictions", "Each learner's predictions, from its best feature set."
    )
    shap = _make_csv_property("shap", "The SHAP values of the models in `predictions`.")

    def __init__(self, folder: FilePath) -> None:
        super().__init__("study", folder)
        for path in self._origin.glob("frame-*/*.csv"):
            name = str(path.relative_to(self._origin))
            if name.encode() in self.files["study.toml"]:
                self.files[name] = path.read_bytes()

    @cached_property
    def result(self) -> dict[str, Any]:
        """The parsed contents of result.json."""
        return dict(json.loads(self.files["result.json"]))

    @cached_property
    def summary(self) -> list[str]:
        """The summary's headlines, any row filter, and the warnings. Empty for format 1."""
        return list(self.result.get("summary", []))

    @cached_property
    def model(self) -> Model:
        """The selected model, refitted on all rows."""
        return Model(self.files["model.thalweg"], str(self._origin / "model.thalweg"))

    def scores(self, part: str = "test") -> pd.DataFrame:
        """Returns the pooled metrics of partition `part`: a row per model, a column per metric."""
        metrics = self.metrics
        rows = metrics[(metrics.part == part) & metrics.station.isna() & metrics.decision.isna()]
        if rows.empty:
            raise InputError(f'There is no part "{part}". Give {", ".join(metrics.part.unique())}.')
        key_columns = [*(name for name in _MODEL_KEY_COLUMNS if rows[name].notna().any()), "chosen"]
        trial_indices = rows.groupby(key_columns, dropna=False, sort=False).ngroup()
        pivoted = rows.assign(trial=trial_indices).pivot(
            index="trial", columns="metric", values="value"
        )
        model_keys = rows[key_columns].drop_duplicates().reset_index(drop=True)
        return model_keys.join(pivoted[rows.metric.unique()])


class Exploration(Report):
    statistics = _make_csv_property(
        "statistics", "Statistics of each variable, allowing for non-detects."
    )
    categories = _make_csv_property("categories", "The sample count of each category.")
    correlations = _make_csv_property("correlations", "The correlation of each pair of variables.")
    anova = _make_csv_property(
        "anova", "ANOVA of outliers against the other samples, for each variable."
    )
    samples = _make_csv_property("samples", "Each sample's UMAP coordinates and outlier flag.")
    z_scores = _make_csv_property("z_scores", "Each sample's z-score for each variable.")

    def __init__(self, folder: FilePath) -> None:
        super().__init__("explore", folder)


class Index(Report):
    table = _make_csv_property("index", "The index of each sample, or of each station and period.")

    def __init__(self, folder: FilePath) -> None:
        super().__init__("index", folder)
