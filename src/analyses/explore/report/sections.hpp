// The sections of an exploration's report, in page order.
#pragma once

#include <string>

#include "analyses/explore/explored_table.hpp"
#include "document/document.hpp"

namespace thalweg::explore {

std::vector<Diagnostic> list_exploration_findings(const ExploredTable& explored);
document::Blocks make_statistics_section(const Exploration& exploration);
document::Blocks make_missing_values_section(const ExploredTable& explored);
document::Blocks make_correlation_section(const ExploredTable& explored);
document::Blocks make_outliers_section(const ExploredTable& explored);
document::Blocks make_embedding_section(const ExploredTable& explored);

// Returns "0.412", "<0.05", "≥2400" or "ND".
std::string format_censored_statistic(Measurement statistic);

}  // namespace thalweg::explore
