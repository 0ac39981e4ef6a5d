#pragma once

#include <filesystem>

#include "request.hpp"

namespace thalweg::render {

// Renders the figures of the report in `report_directory` into its "figures" subdirectory,
// atomically. Prints the file paths on standard output and warnings on standard error.
void write_figures(const std::filesystem::path& report_directory, const FigureRequest& request);

}  // namespace thalweg::render
