"""An independent model file reader, written from docs/model-file.md without Thalweg's code."""

import io
import json
import math
import struct
from datetime import UTC, datetime

import numpy as np


def read_struct(file, layout):
    return struct.unpack("<" + layout, file.read(struct.calcsize("<" + layout)))


def read_tree(file):
    output_count, node_count, category_set_count = read_struct(file, "III")
    nodes = []
    for _ in range(node_count):
        left_offset, _cover = read_struct(file, "Id")
        nodes.append(
            (left_offset, read_struct(file, "IIBdd" if left_offset else f"{output_count}d"))
        )
    return nodes, [
        read_struct(file, f"{read_struct(file, 'I')[0]}I") for _ in range(category_set_count)
    ]


def load_models(path):
    file = io.BytesIO(path.read_bytes())
    assert file.readline().split()[:2] in ([b"thalweg-model", b"1"], [b"thalweg-model", b"2"])
    models = json.loads(file.readline())["models"]
    for model in filter(None, (m for owner in models for m in (owner, owner.get("dated_model")))):
        for component in model.get("blend", [model]):
            for tree_group in component.get("ensemble", {"sums": []})["sums"]:
                tree_group["trees"] = [read_tree(file) for _ in range(tree_group["trees"])]
    assert not file.read()
    return models


def find_leaf_values(tree, x):
    (nodes, category_sets), node_index = tree, 0
    while nodes[node_index][0]:
        column, category_set_number, default_left, threshold, _gain = nodes[node_index][1]
        value = x[column]
        is_left = (
            value in category_sets[category_set_number - 1]
            if category_set_number
            else value <= threshold
        )
        node_index += nodes[node_index][0] + (not (default_left if math.isnan(value) else is_left))
    return np.array(nodes[node_index][1])


def evaluate_ensemble(ensemble, x):
    leaves = [
        [find_leaf_values(tree, x) for tree in tree_group["trees"]]
        for tree_group in ensemble["sums"]
    ]
    bases = [np.array(tree_group["base"]) for tree_group in ensemble["sums"]]
    totals = np.concatenate(
        [base + sum(group_leaves) for base, group_leaves in zip(bases, leaves, strict=True)]
    )
    tree_weights = np.array(ensemble["votes"])
    match ensemble["combine"]:
        case "sum":
            return totals
        case "mean":
            return totals / len(leaves[0])
        case "weighted_mean":
            return totals / tree_weights.sum()
        case "normal":
            return totals[:1]
        case "log_normal":
            return np.exp(totals[:1] + np.exp(2 * totals[1]) / 2)
        case "weighted_median":
            values = np.concatenate(leaves[0])
            return np.array(
                [
                    min(
                        v
                        for v in values
                        if 2 * tree_weights[values <= v].sum() >= tree_weights.sum()
                    )
                ]
            )


def evaluate_term(term, value):
    if term["of_category"]:
        return term["of_category"][-1 if math.isnan(value) else int(value)]
    if math.isnan(value):
        return 0
    clamped = min(max(value, term["least"]), term["most"])
    return term["slope"] * ((math.log(clamped) if term["is_log"] else clamped) - term["centre"])


def evaluate_linear(linear, x):
    return np.array(
        [
            output["intercept"] + sum(map(evaluate_term, output["terms"], x, strict=True))
            for output in linear["outputs"]
        ]
    )


def evaluate_kernel(model, x):
    features = [
        evaluate_term(t, v) for terms, v in zip(model["features"], x, strict=True) for t in terms
    ]
    machine = model["machine"]
    kernel, vectors = machine["kernel"], np.array(machine["vectors"]).T
    if kernel["degree"]:
        kernel_values = (kernel["gamma"] * vectors @ features + kernel["offset"]) ** kernel[
            "degree"
        ]
    else:
        kernel_values = np.exp(-kernel["gamma"] * ((vectors - features) ** 2).sum(axis=1))
    return np.array([machine["intercept"] + kernel_values @ machine["coefficients"]])


def compute_raw_outputs(component, x):
    """Returns the raw outputs for features `x` of `component`: a model or a blend member."""
    total = sum(
        member["weight"] * compute_raw_outputs(member, x) for member in component.get("blend", [])
    )
    if component.get("linear", {}).get("outputs"):
        total = total + evaluate_linear(component["linear"], x)
    if component.get("kernel", {}).get("features"):
        total = total + evaluate_kernel(component["kernel"], x)
    return total + evaluate_ensemble(component["ensemble"], x) if "ensemble" in component else total


def parse_time(cell):
    return datetime.fromisoformat(cell).replace(tzinfo=UTC).timestamp()


def find_period(model, date):
    periods = model.get("periods", []) if date else []
    return next((period for period in periods if parse_time(date) <= period["end_time"]), None)


def impute_missing(imputer, x):
    inputs, terms = imputer["inputs"], imputer["terms"]
    z = np.array([evaluate_term(term, x[index]) for index, term in zip(inputs, terms, strict=True)])
    missing = [i for i, index in enumerate(inputs) if math.isnan(x[index])]
    if not missing:
        return x
    precision = np.array(imputer["precision"])
    means = np.linalg.solve(precision[np.ix_(missing, missing)], -precision[missing] @ z)
    x = list(x)
    for i, mean in zip(missing, means, strict=True):
        term = terms[i]
        value = mean / term["slope"] + term["centre"]
        value = math.exp(value) if term["is_log"] else value
        x[inputs[i]] = min(max(value, term["least"]), term["most"])
    return x


def preprocess_cell(column, steps, cell):
    if cell == "":
        value = math.nan if steps["fill"] is None else steps["fill"]
    elif column["is_time"]:
        value = parse_time(cell)
    elif column["is_category"]:
        value = column["categories"].index(cell)
    else:
        value = float(cell[1:]) / 2 if cell.startswith("<") else float(cell)
    return (value - steps["centre"]) / steps["spread"]


def predict_row(model, row):
    """Returns the prediction or class probabilities for `row`, which maps headers to strings."""
    date = row.get(model.get("time_column"))
    if find_period(model.get("dated_model") or {}, date):
        model = model["dated_model"]
    cells = [row[column["header"]] for column in model["inputs"]]
    x = list(map(preprocess_cell, model["inputs"], model["steps"], cells, strict=False))
    imputer = (find_period(model, date) or model).get("imputer")
    raw = compute_raw_outputs(model, impute_missing(imputer, x) if imputer else x)
    scale, calibration = model["readout"]["scale"], model["readout"]["calibration"]
    if not model["class_names"]:
        return scale["smearing"] * np.exp(raw) if scale["is_log"] else raw
    raw = np.concatenate([np.zeros(len(model["class_names"]) - len(raw)), raw])
    logits = np.log(raw + calibration["pad"]) if calibration["of_shares"] else raw
    weights = np.exp(calibration["slope"] * logits + calibration["offsets"])
    return weights / weights.sum()
