#pragma once

#include "api.hpp"

namespace thalweg::server {

// The samples of a predict or explain request, parsed for the study's models.
struct PredictionInput {
  // Reads the "rows" or "files" of the request body. Throws HttpError 413 for more than `max_rows`
  // rows, unless "only" selects one.
  PredictionInput(ServerContext& context, const Request& request, std::size_t max_rows);

  std::shared_ptr<const LoadedModel> loaded_model;
  std::optional<ConcurrencySlot> slot;
  table::Table table;
};

std::shared_ptr<const LoadedModel> get_loaded_model(ServerContext& context, const Request& request);

}  // namespace thalweg::server
