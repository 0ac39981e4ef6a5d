// An exploration's results as tables, from which both its CSV files and its JSON are written.
#pragma once

#include <vector>

#include "analyses/explore/explored_table.hpp"
#include "document/export_table.hpp"

namespace thalweg::explore {

// Returns the tables "statistics", "categories", "correlations" and "anova".
std::vector<document::ExportTable> make_variable_tables(const Exploration& exploration);
// Returns the tables "samples" and "z_scores".
std::vector<document::ExportTable> make_sample_tables(const ExploredTable& explored);

}  // namespace thalweg::explore
