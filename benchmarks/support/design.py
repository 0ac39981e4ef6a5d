"""A study design for both Thalweg and Python: an example's settings, overridden by options."""

import argparse
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from support.harness import ROOT
from support.task import read_columns


@dataclass(frozen=True)
class StudyDesign:
    data: Path
    targets: list[str]
    inputs: list[str]
    splits: list[str]
    fold_count: int
    grids: dict[str, dict[str, list[Any]]]  # Hyperparameter values, by learner and name.
    selectors: list[str]
    selected_feature_count: int
    scale: str
    station: str

    def build_flags(self) -> list[str]:
        flags = {
            "target": ",".join(self.targets),
            "inputs": ",".join(self.inputs),
            "models": ",".join(self.grids),
            "cv": str(self.fold_count),
            "impute": "mean",
            "encode": "label",
            "scale": self.scale,
        }
        if self.selectors:
            flags |= {"select": ",".join(self.selectors), "keep": str(self.selected_feature_count)}
        if self.station:
            flags["station"] = self.station
        settings = [
            f"--set={learner}.{name}={','.join(map(str, values))}"
            for learner, grid in self.grids.items()
            for name, values in grid.items()
        ]
        splits = [f"--split={split}" for split in self.splits]
        return [*(f"--{name}={value}" for name, value in flags.items()), *splits, *settings]


def to_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def parse_options(study: dict[str, Any], description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, default=ROOT / "examples" / study["data"])
    parser.add_argument("--target", default=",".join(to_list(study["target"])), help="A,B")
    parser.add_argument("--station", default="", help="the columns that name one, as A,B")
    parser.add_argument("--split", nargs="+", default=study["split"])
    parser.add_argument("--cv", type=int, default=study["cv"])
    return parser.parse_args()


def read_design(example: str, description: str | None) -> StudyDesign:
    study = tomllib.loads((ROOT / "examples" / example).read_text())
    options = parse_options(study, description)
    targets = options.target.split(",")
    non_feature_columns = [*targets, *options.station.split(",")]
    all_features = [name for name in read_columns(options.data) if name not in non_feature_columns]
    settings = {learner: study.get("set", {}).get(learner, {}) for learner in study["models"]}
    return StudyDesign(
        data=options.data,
        targets=targets,
        inputs=study.get("inputs", all_features),
        splits=options.split,
        fold_count=options.cv,
        grids={
            learner: {name: to_list(value) for name, value in hyperparameters.items()}
            for learner, hyperparameters in settings.items()
        },
        selectors=study.get("select", []),
        selected_feature_count=study.get("keep", 0),
        scale=study.get("scale", "none"),
        station=options.station,
    )
