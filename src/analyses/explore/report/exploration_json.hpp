#pragma once

#include <span>
#include <string>
#include <string_view>

#include "analyses/explore/report/export_tables.hpp"

namespace thalweg::explore {

// The signature that identifies an exploration.json written by Thalweg.
inline constexpr std::string_view exploration_json_prefix = R"({"format":"thalweg exploration",)";

// Returns JSON with the settings, the notes, and each of `tables` as an object of columns.
std::string write_exploration_json(const ExploredTable& explored,
                                   std::span<const document::ExportTable> tables);

}  // namespace thalweg::explore
