#include "analyses/registry/registry.hpp"

#include <algorithm>
#include <format>
#include <stdexcept>

namespace thalweg::analyses {

const AnalysisTraits& get_analysis(std::string_view name) {
  const auto match = std::ranges::find(list_analyses(), name, &AnalysisTraits::name);
  if (match == list_analyses().end())
    throw std::out_of_range(std::format("No analysis is called \"{}\".", name));
  return *match;
}

const AnalysisTraits& infer_analysis(std::span<const std::string> file_names) {
  return *std::ranges::max_element(list_analyses(), {}, [&](const AnalysisTraits& traits) {
    return std::ranges::count_if(traits.manifest.names, [&](const char* name) {
      return std::ranges::contains(file_names, name);
    });
  });
}

}  // namespace thalweg::analyses
