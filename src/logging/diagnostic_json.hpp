#pragma once

#include <nlohmann/json_fwd.hpp>

#include "base/diagnostic.hpp"

namespace thalweg::logging {

// Returns an object with the members "code", "arguments" and "message".
nlohmann::json diagnostic_to_json(const Diagnostic& diagnostic);
// The result's message is that of `json`. Throws nlohmann::json::exception if a member is absent or
// of the wrong type.
Diagnostic diagnostic_from_json(const nlohmann::json& json);

}  // namespace thalweg::logging
