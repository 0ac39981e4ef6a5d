#include "document/chart.hpp"

#include <cmath>

#include "base/sequence.hpp"
#include "document/json.hpp"

namespace thalweg::document {
namespace {

Json serialize_chart_mark(const Chart::Mark& mark) {
  return {
      {"row", mark.row}, {"value", mark.value}, {"model", mark.model}, {"key", mark.legend_label}};
}

std::string serialize_chart_panel(const Chart::Panel& panel, double min_value) {
  const auto is_defined = [](const Chart::Mark& mark) { return std::isfinite(mark.value); };
  return dump_json({{"title", panel.title},
                    {"axis", panel.axis},
                    {"rows", panel.rows},
                    {"marks", map_to_json_array(filter_to_vector(panel.marks, is_defined),
                                                serialize_chart_mark)},
                    {"hasBars", panel.has_bars},
                    {"floor", panel.axis_floor},
                    {"least", min_value}});
}

}  // namespace

Figure Chart::to_figure(const std::string& name) const {
  double min_value = 0;
  for (const Chart::Panel& panel : panels) {
    for (const Chart::Mark& mark : panel.marks) min_value = std::fmin(min_value, mark.value);
  }
  return {caption, map_to_vector(panels, [&](const Panel& panel) {
            return Figure::Panel{"rows", {serialize_chart_panel(panel, min_value)}, name};
          })};
}

}  // namespace thalweg::document
