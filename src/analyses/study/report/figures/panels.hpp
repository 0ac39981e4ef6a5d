// Factories for the panels of a Figure. Panel data must match the types in web/src/panels.ts.
#pragma once

#include "analyses/study/report/queries/plotted_items.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"
#include "document/json.hpp"
#include "document/panel.hpp"

namespace thalweg::study {

// Returns a panel with one variant per plotted trial, whose data is `serialize_data(trial)`.
document::Figure::Panel make_model_panel(std::string kind, const Analysis& analysis,
                                         const auto& serialize_data) {
  return {std::move(kind), map_to_vector(list_plotted_trials(analysis), [&](const Trial* trial) {
            return document::dump_json(serialize_data(*trial));
          })};
}

// Each returns a panel that uses Article::shared_data: for all models, or for the selected model.
inline document::Figure::Panel make_shared_panel(std::string kind) {
  return {std::move(kind), {"null"}};
}
inline document::Figure::Panel make_shared_model_panel(std::string kind, const Analysis& analysis) {
  return {std::move(kind), std::vector<std::string>(list_plotted_trials(analysis).size(), "null")};
}

// Returns the legend data that determines each class's name and colour.
inline document::Json serialize_class_legend(const ClassificationInfo& classes) {
  return {{"names", classes.names}, {"concern", classes.positive_class}};
}

}  // namespace thalweg::study
