#pragma once

#include <string_view>

#include "http.hpp"

namespace thalweg::server {

// Sets `request.path` and `request.query` from `target`, such as "/api/files?name=a%20b.csv".
void parse_request_target(std::string_view target, Request& request);

}  // namespace thalweg::server
