#pragma once

#include <string>
#include <utility>

#include "document/document.hpp"
#include "document/json.hpp"

namespace thalweg::document {

// Returns a panel with one variant. `data` must match the type of `kind` in web/src/panels.ts.
inline Figure::Panel make_fixed_panel(std::string kind, const Json& data) {
  return {std::move(kind), {dump_json(data)}};
}

}  // namespace thalweg::document
