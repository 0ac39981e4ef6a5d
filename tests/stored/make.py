"""Generates the compatibility fixtures of a file format: python make.py PROGRAM format-N.

Run it once, when a format is introduced. Its output is never modified. The samples are simulated.
"""

import csv
import math
import random
import re
import shutil
import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path

SMALL_MODEL_TEMPLATE = "--models {0} --set {0}.{1}=4"
CLASS_OPTIONS = " --classes 6,9"
MODELS = {
    "sum": SMALL_MODEL_TEMPLATE.format("xgboost", "n_estimators")
    + " --limit 9 --inputs TOC,SS,weather",
    "oblivious": SMALL_MODEL_TEMPLATE.format("catboost", "iterations") + " --set catboost.depth=3",
    "mean": SMALL_MODEL_TEMPLATE.format("random_forest", "n_estimators")
    + " --impute median --scale z",
    "weighted_median": SMALL_MODEL_TEMPLATE.format("adaboost", "n_estimators") + " --transform log",
    "normal": SMALL_MODEL_TEMPLATE.format("ngboost", "n_estimators") + " --cv 0",
    "log_normal": SMALL_MODEL_TEMPLATE.format("ngboost", "n_estimators")
    + " --set ngboost.Dist=LogNormal",
    "linear": "--models linear",
    "kernel": "--models svr",
    "polynomial": "--models svr --set svr.kernel=poly",
    "two_classes": SMALL_MODEL_TEMPLATE.format("gbm", "n_estimators")
    + " --classes 8 --sensitivity 0.9",
    "three_classes": SMALL_MODEL_TEMPLATE.format("xgboost", "n_estimators") + CLASS_OPTIONS,
    "shares": SMALL_MODEL_TEMPLATE.format("extra_trees", "n_estimators") + CLASS_OPTIONS,
    "weighted_mean": SMALL_MODEL_TEMPLATE.format("adaboost", "n_estimators") + CLASS_OPTIONS,
    "logistic": "--models linear" + CLASS_OPTIONS,
    "groups": "--models linear --target SS --by station",
    "derived": "--models linear --derive K1,season,oxygen_percent --derive ratio=TOC/SS",
    "joined": "--models linear --join sonde.csv --lags 1d --windows 2d",
    "forecast": SMALL_MODEL_TEMPLATE.format("xgboost", "n_estimators") + " --horizon 7d --lags 7d",
}
USER_STUDY_FILE = """\
data = "samples.csv"
target = "COD"
models = ["xgboost", "linear"]
input_set = [["TOC"], ["TOC", "SS"]]
where = "date>=2020-02"
split = "time:0.75"

[set.xgboost]
max_depth = [2, 3]
n_estimators = 10

[turnaround]
TOC = "probe"
"""


def simulate_sample(day: datetime, station: str, generator: random.Random) -> dict[str, object]:
    toc, solids = generator.lognormvariate(1, 0.4), generator.lognormvariate(1.5, 0.8)
    weather = generator.choice(["dry", "rain", "snow", "fog", "storm"])
    temperature = 14 - 9 * math.cos(day.timetuple().tm_yday / 58) + generator.gauss(0, 1)
    cod = (2 * toc + 0.2 * solids + 2 * (weather in ("rain", "storm"))) * generator.gauss(1, 0.08)
    return {
        "date": day.date(),
        "station": station,
        "weather": weather,
        "Tw (°C)": round(temperature, 1),
        "DO (mg/L)": round(13 - temperature / 4 + generator.gauss(0, 0.5), 1),
        "SS (mg/L)": "<2" if solids < 2 else "" if generator.random() < 0.1 else round(solids, 1),
        "TOC (mg/L)": round(toc, 2),
        "COD (mg/L)": round(cod, 1),
    }


def write_csv(path: Path, rows: list[dict[str, object]]) -> None:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def write_simulated_data(directory: Path) -> None:
    generator, start_time = random.Random(1), datetime(2020, 1, 6)
    weeks = [start_time + timedelta(weeks=week) for week in range(36)]
    rows = [
        simulate_sample(day, station, generator) for day in weeks for station in ("Weir", "Ford")
    ]
    write_csv(directory / "samples.csv", rows[:64])
    write_csv(directory / "new.csv", rows[64:])
    times = [start_time + timedelta(hours=20 * step) for step in range(-5, 300)]
    write_csv(
        directory / "sonde.csv",
        [{"time": t, "pH": round(generator.gauss(7.5, 0.3), 2)} for t in times],
    )


def main(program: str, name: str) -> None:
    directory = Path(__file__).parent / name
    (directory / "models").mkdir(parents=True)
    (directory / "expected").mkdir()

    def run_thalweg(arguments: str) -> None:
        subprocess.run([Path(program).resolve(), *arguments.split()], cwd=directory, check=True)

    def record_outputs(kind: str, model: str, extra_options: str = "") -> None:
        for command in ("predict", "explain"):
            run_thalweg(
                f"{command} {model} new.csv -o expected/{kind}.{command}.csv {extra_options}"
            )

    write_simulated_data(directory)
    (directory / "written.toml").write_text(USER_STUDY_FILE)
    run_thalweg("study samples.csv --target COD --inputs TOC,SS --models blend,gbm --out study")
    record_outputs("blend", "study")
    # Strip the report's script: a megabyte of third-party libraries that Thalweg never reads.
    report = directory / "study/report.html"
    report.write_text(re.sub("<script>.*</script>", "", report.read_text(), flags=re.DOTALL))
    for kind, options in MODELS.items():
        run_thalweg(f"study samples.csv --target COD {options} --out scratch")
        (directory / "scratch/model.thalweg").rename(directory / f"models/{kind}.thalweg")
        record_outputs(
            kind, f"models/{kind}.thalweg", "--join sonde.csv" if kind == "joined" else ""
        )
    shutil.rmtree(directory / "scratch")


if __name__ == "__main__":
    main(*sys.argv[1:])
