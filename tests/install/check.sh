#!/usr/bin/env bash
# check.sh BUILD: installs BUILD, relocates the prefix, and tests only the installed files.
set -euo pipefail
source_directory=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "Failed: $BASH_COMMAND" >&2' ERR
cmake --install "$1" --prefix "$work/first" >/dev/null
cd "$work"
mv first prefix
examples=prefix/share/doc/thalweg/examples

[ "$(find prefix/include -type f)" = prefix/include/thalweg/thalweg.hpp ]
[ -z "$(grep -rIl -e "$source_directory/" -e "$1" prefix/lib* prefix/include || true)" ]
zgrep -q '^.SS .*thalweg study' prefix/share/man/man1/thalweg.1.gz
grep -qx "version: $(prefix/bin/thalweg --version | cut -d ' ' -f 2)" prefix/share/doc/thalweg/CITATION.cff

cmake -S $examples/cpp -B build -G Ninja -DCMAKE_PREFIX_PATH="$work/prefix" >/dev/null
cmake --build build
build/study $examples/cod_simulated.csv COD by_library >printed
status=0
build/study $examples/cod_simulated.csv Colour refused 2>message || status=$?
[ $status = 1 ]
grep -q 'no column "Colour"' message

# The library and the program give the same files, scores and estimates.
prefix/bin/thalweg study $examples/cod_simulated.csv --target COD --models xgboost,lightgbm --out by_program
for file in study.toml metrics.csv model.thalweg; do cmp by_library/$file by_program/$file; done
grep -qxF "$(awk -F , '$7 == 1 && $8 == "test" && $11 == "rmse" { printf "%s: RMSE %g *", $6, $12 }' by_program/metrics.csv)" printed
prefix/bin/thalweg predict by_program $examples/cod_simulated.csv >estimates
tail -n "$(wc -l <estimates)" printed | cmp - estimates

prefix/bin/thalweg figures by_library --kind taylor
grep -q '<svg' by_library/figures/taylor.svg
