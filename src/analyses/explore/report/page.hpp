#pragma once

#include <string>

#include "analyses/explore/explored_table.hpp"

namespace thalweg::explore {

std::string render_exploration_html(const ExploredTable& explored);

}  // namespace thalweg::explore
