// Recognises a long table by its structure, where the headers and the catalogue are inconclusive.
#pragma once

#include <optional>

#include "io/long_format/layout.hpp"

namespace thalweg::io {

// Returns whether `label` distinguishes rows that share a time and station.
bool identifies_results(const TextTable& sheet, const LongLayout& layout, const Field& label);

// Returns the index of the unbound field that names each row's parameter, and not its station.
// `layout` must have a value column.
std::optional<std::size_t> find_label_column(const TextTable& sheet, const LongLayout& layout);

}  // namespace thalweg::io
