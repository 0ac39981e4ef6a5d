#include "pipeline/serialization/migration.hpp"

#include <array>

namespace thalweg::pipeline::model_file {
namespace {

// Format 1 has no imputer, periods, dated model, time column or list of stations. Empty ones have
// no effect.
void migrate_1_to_2(Json& model) {
  model.update(Json::parse(R"({
    "imputer": {"inputs": [], "terms": [], "precision": [], "sensitivities": []},
    "periods": [], "dated_model": null, "time_column": "",
    "station_columns": [], "stations": []
  })"));
}

// Step i reads format i + 1.
constexpr std::array migration_steps{migrate_1_to_2};
static_assert(migration_steps.size() == current_format - 1);

}  // namespace

void migrate_model(Json& model, int format) {
  for (const auto step : std::span(migration_steps).subspan(format - 1)) step(model);
}

}  // namespace thalweg::pipeline::model_file
