"""Prediction, explanation and export with a study's fitted models."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from thalweg import _core
from thalweg._arguments import Arguments, FilePath, to_path, validate_thread_count
from thalweg._frames import get_index_labels
from thalweg._progress import run_interruptibly
from thalweg.tables import attach_notes, parse_headers, parse_output_csv


def load(path: FilePath) -> Model:
    """Loads the model at `path`: a model.thalweg file or a study's output directory."""
    return Model(*_core.model_file(to_path(path)))


class Model:
    """A study's selected model for each target and group, with its preprocessing.

    `data` is a path, a data frame or a list of them, or one sample as a dict or a Series. Each
    method's keywords are the options of the command with the same name. If `data` is a pandas
    frame, the result has its index.
    """

    def __init__(self, content: bytes, source: str) -> None:
        self._content, self._source = content, source
        self._models = _core.Models(content, source)

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self._content, self._source)

    def __repr__(self) -> str:
        return f"<thalweg.Model of {', '.join(self.winners.target.unique())}>"

    @property
    def winners(self) -> pd.DataFrame:
        """One row per target and group, with the selected learner and its input columns."""
        return pd.DataFrame(self._models.summaries, columns=["target", "group", "model", "inputs"])

    def predict(self, data: Any, *, threads: int | None = None, **options: Any) -> pd.DataFrame:
        """Returns predictions for `data`, with intervals or class probabilities, and flags."""
        return self._run_inference(data, options, None, threads)

    def explain(
        self, data: Any, *, interactions: bool = False, threads: int | None = None, **options: Any
    ) -> pd.DataFrame:
        """Returns each feature's SHAP value for each prediction."""
        return self._run_inference(data, options, bool(interactions), threads)

    def export(self, path: FilePath, **options: Any) -> None:
        """Writes the model to `path` as ONNX. `target` and `group` select among several models."""
        with Arguments(None, [], options) as arguments:
            self._models.write(to_path(path), arguments.keywords, self._source)

    def _run_inference(
        self, data: Any, options: dict[str, Any], interactions: bool | None, threads: int | None
    ) -> pd.DataFrame:
        thread_count, data = validate_thread_count(threads), _wrap_single_sample(data)
        with Arguments(None, data, options) as arguments:
            content, notes, coordinate_columns = run_interruptibly(
                lambda _: self._models.apply(
                    arguments.data, arguments.keywords, interactions, thread_count
                )
            )
        headers = parse_headers(content)
        identifier_columns = set(headers[: headers.index("target")]) - {"row", *coordinate_columns}
        frame = parse_output_csv(content, identifier_columns)
        if isinstance(data, pd.DataFrame) and not options.get("transpose"):
            frame.index = get_index_labels(data, frame["row"])
        return attach_notes(frame, notes)


def _wrap_single_sample(data: Any) -> Any:
    if isinstance(data, pd.Series):
        return pd.DataFrame([data.to_dict()], index=[data.name or 0])
    return pd.DataFrame([data]) if isinstance(data, Mapping) else data
