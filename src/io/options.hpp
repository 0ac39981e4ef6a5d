#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/names/option.hpp"

namespace thalweg::io {

// If times are not required, a column whose day and month order is ambiguous stays text.
struct TimeRequirements {
  bool are_required = true;
  std::optional<double> required_until;  // Required anyway if a time may be at or before this.
  std::string preferred_header;          // The date column to prefer for the sample time.
};

// Options that resolve ambiguities in an input file. Most files need none.
struct ReadOptions {
  std::vector<std::string> sheets;
  std::optional<int> header_row;
  bool transpose = false;
  std::string long_columns = "auto";
  std::string dialect;                  // A path, or empty.
  std::vector<std::string> qualifiers;  // Each is CODE=MEANING.
  std::string date_order = "auto";
  std::string time = "auto";
  std::string time_zone;
  std::string decimal = "auto";
  std::vector<std::string> missing;
  bool skip_unreadable = false;
  std::string duplicates = "auto";
  std::string encoding = "auto";
  TimeRequirements times;  // Set from a model, not by the user.
};

std::vector<Option> get_options(ReadOptions& options);

}  // namespace thalweg::io
