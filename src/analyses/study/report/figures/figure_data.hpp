#pragma once

#include <cstddef>
#include <string>

#include "analyses/study/result.hpp"

namespace thalweg::study {

// Returns the JSON data shared by an analysis's panels: the type `Analysis` of web/src/data.ts. The
// report's size is bounded for any sample count and `article_count`: large partitions are
// downsampled, but scores, fitted lines and distributions are computed from all samples.
std::string serialize_figure_data(const Result& result, const Analysis& analysis,
                                  std::size_t article_count);

}  // namespace thalweg::study
