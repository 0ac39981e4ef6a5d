#pragma once

#include <string>
#include <string_view>

#include "analyses/wqi/index_table.hpp"

namespace thalweg::wqi {

std::string render_index_html(const IndexTable& index);

// Returns true if `page` was produced by render_index_html.
bool is_index_html(std::string_view page);

}  // namespace thalweg::wqi
