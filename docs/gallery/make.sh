#!/usr/bin/env bash
# Renders the images for gallery.md and the README from the examples. `./run gallery` calls it.
set -euo pipefail
cd "$(dirname "$0")/../.."
thalweg=build/bin/thalweg work=build/gallery

# export_figures DIRECTORY KIND...: renders each KIND as PNG and copies it to docs/gallery.
export_figures() {
  local directory=$1
  shift
  "$thalweg" figures "$work/$directory" --format png --dpi 100 --kind "$(IFS=,; echo "$*")" >/dev/null
  for kind in "$@"; do cp "$work/$directory/figures/$kind.png" "docs/gallery/$directory-$kind.png"; done
}

for example in cod oxygen effluent arsenic index; do
  "$thalweg" study "examples/$example.toml" --out "$work/$example"
done
"$thalweg" explore examples/index_simulated.csv --out "$work/explore"
"$thalweg" index examples/index_simulated.csv --index geometric5 --out "$work/geometric5"

export_figures cod scatter series taylor violin chord circos shap_beeswarm waterfall force dependence
export_figures oxygen correlations profiles
export_figures effluent selector_scores scores_by_selector
export_figures arsenic found confusion map shap_bar
export_figures index accuracy_profile enrichment
export_figures explore umap z_scores
export_figures geometric5 index_history index_parts

"$thalweg" study examples/oxygen_simulated.csv --target DO --out "$work/default"
flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
  --disable-component-update --disable-sync --hide-scrollbars --user-data-dir="$work/browser")
[ "$(id -u)" -ne 0 ] || flags+=(--no-sandbox)
chromium "${flags[@]}" --window-size=1060,640 --screenshot=docs/gallery/report.png \
  "file://$PWD/$work/default/report.html" 2>/dev/null
