"""Runs the fuzzers that `./run fuzz` has built: fuzz.py [TARGET...] [SECONDS, default 60]."""

import hashlib
import subprocess
import sys

import seeds

# Per target: seed generator, maximum input length, and the sources of its dictionary tokens.
TARGETS = {
    "text": (seeds.generate_text_seeds, 18_000, ["src/io/**/*.cpp", "src/water/*.cpp"]),
    "dialect": (
        seeds.generate_dialect_seeds,
        6_000,
        ["src/io/agencies/dialect*.cpp", "src/io/long_format/*.cpp"],
    ),
    "xlsx": (seeds.generate_xlsx_seeds, 8_000, ["src/io/formats/*.cpp"]),
    "ods": (seeds.generate_ods_seeds, 8_000, ["src/io/formats/*.cpp"]),
    "xls": (seeds.generate_xls_seeds, 18_000, ["src/io/parse/*.cpp"]),
    "json": (
        seeds.generate_json_seeds,
        4_000,
        ["src/io/formats/json*.cpp", "src/io/columns/*.cpp"],
    ),
    "number_format": (
        seeds.generate_number_format_seeds,
        300,
        ["src/io/formats/number_format.cpp"],
    ),
    "model": (
        seeds.generate_model_seeds,
        130_000,
        ["src/pipeline/**/*.cpp", "src/features/preprocess/*.cpp", "src/features/temporal/*.cpp"],
    ),
    "study": (seeds.generate_study_seeds, 4_000, ["src/**/options.cpp", "src/ml/learners/*.cpp"]),
    "feed": (seeds.generate_feed_seeds, 4_000, ["src/monitor/*.cpp", "src/io/parse/*.cpp"]),
    "request": (seeds.generate_request_seeds, 4_000, ["apps/server/*.cpp", "src/**/options.cpp"]),
}


def run_fuzzer(name: str, seconds: str) -> int:
    make_seeds, max_length, source_patterns = TARGETS[name]
    directory = seeds.WORK_DIRECTORY / name
    corpus, dictionary = directory / "corpus", directory / "dictionary"
    corpus.mkdir(parents=True, exist_ok=True)
    for seed in make_seeds():
        (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    escaped_tokens = (
        "".join(f"\\x{byte:02x}" for byte in token)
        for token in seeds.extract_tokens(*source_patterns)
    )
    dictionary.write_text("".join(f'"{token}"\n' for token in sorted(escaped_tokens)))
    limits = [f"-max_len={max_length}", f"-max_total_time={seconds}", "-timeout=25"]
    limits.append("-entropic_scale_per_exec_time=1")
    options = [f"-dict={dictionary}", f"-artifact_prefix={directory}/", "-print_final_stats=1"]
    program = seeds.ROOT / f"build-sanitize/bin/fuzz_{name}"
    return subprocess.call([program, corpus, *limits, *options], cwd=directory)


if __name__ == "__main__":
    arguments = sys.argv[1:]
    seconds = arguments.pop() if arguments and arguments[-1].isdigit() else "60"
    names = arguments or list(TARGETS)
    if not set(names) <= set(TARGETS):
        sys.exit(f"Choose from: {', '.join(TARGETS)}.")
    if failed := [name for name in names if run_fuzzer(name, seconds) != 0]:
        sys.exit(f"Faults in {', '.join(failed)}: their inputs are in {seeds.WORK_DIRECTORY}.")
