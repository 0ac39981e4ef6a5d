// Builds zip, gzip and compound files for the tests and fuzzers.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace thalweg::io {

using ZipMembers = std::vector<std::pair<std::string, std::string>>;  // Names and contents.

std::string make_zip(const ZipMembers& members, bool is_deflated = true);
std::string make_gzip(std::string_view content);

// Returns an xls file that contains `records`, truncated to 63 KB.
std::string make_compound_file(std::string_view records);

}  // namespace thalweg::io
