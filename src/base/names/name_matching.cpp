#include "base/names/name_matching.hpp"

#include <fmt/format.h>
#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "base/text.hpp"

namespace thalweg {
namespace {

// Optimal string alignment distance: insertions, deletions, substitutions and transpositions.
std::size_t compute_edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> second_previous_costs(to.size() + 1), previous_costs(to.size() + 1),
      costs(to.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (std::size_t i = 0; i < from.size(); ++i) {
    second_previous_costs.swap(previous_costs);
    previous_costs.swap(costs);
    costs[0] = i + 1;
    for (std::size_t j = 0; j < to.size(); ++j) {
      costs[j + 1] = std::min(
          {previous_costs[j] + (from[i] != to[j]), previous_costs[j + 1] + 1, costs[j] + 1});
      if (i > 0 && j > 0 && from[i] == to[j - 1] && from[i - 1] == to[j])
        costs[j + 1] = std::min(costs[j + 1], second_previous_costs[j - 1] + 1);
    }
  }
  return costs.back();
}

}  // namespace

std::string normalize_name(std::string_view text) {
  std::string normalized;
  icu::StringByteSink<std::string> sink(&normalized);
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = icu::Normalizer2::getNFKCCasefoldInstance(status);
  if (normalizer == nullptr) throw std::runtime_error(u_errorName(status));
  normalizer->normalizeUTF8(0, text, sink, nullptr, status);
  return normalized;
}

std::string format_suggestion(std::string_view name, std::span<const std::string> known_names) {
  constexpr std::size_t max_listed_count = 40, max_name_length = 300;
  const std::string normalized_name = normalize_name(name);
  const std::string* nearest = nullptr;
  std::size_t min_distance = std::max<std::size_t>(normalized_name.size() / 3, 1) + 1;
  for (const std::string& candidate : known_names) {
    const std::string normalized_candidate = normalize_name(candidate);
    const auto [min_length, max_length] =
        std::minmax({normalized_name.size(), normalized_candidate.size()});
    if (max_length - min_length >= min_distance || max_length > max_name_length) continue;
    const std::size_t distance = compute_edit_distance(normalized_name, normalized_candidate);
    if (distance < min_distance) {
      min_distance = distance;
      nearest = &candidate;
    }
  }
  if (nearest != nullptr) return fmt::format("Did you mean \"{}\"?", *nearest);
  return fmt::format("Choose from: {}{}.",
                     join(known_names.first(std::min(known_names.size(), max_listed_count))),
                     known_names.size() > max_listed_count ? ", and others" : "");
}

}  // namespace thalweg
