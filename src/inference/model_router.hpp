#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "inference/model_inputs.hpp"

namespace thalweg::inference {

// Routes each table row, for each target, to the model of the row's group; or to that model's dated
// model if the row is dated within its training period.
class ModelRouter {
 public:
  ModelRouter(std::span<const pipeline::Model> models, const table::Table& table);
  ModelRouter(const ModelRouter&) = delete;
  ModelRouter& operator=(const ModelRouter&) = delete;

  struct RowRoute {
    std::uint32_t model_index, position;  // Indices into `inputs`, and into that item's `rows`.
  };
  struct TargetRoutes {
    std::string name;
    // One per row; nullopt if its group has no model.
    std::vector<std::optional<RowRoute>> row_routes;
  };

  std::vector<ModelInputs> inputs;  // One per model that has any rows.
  std::vector<TargetRoutes> targets;
  std::vector<Diagnostic> notes;

 private:
  std::optional<MatchedColumns> columns_;
};

}  // namespace thalweg::inference
