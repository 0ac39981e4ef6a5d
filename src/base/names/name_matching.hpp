#pragma once

#include <span>
#include <string>
#include <string_view>

namespace thalweg {

// Returns the NFKC case folding of UTF-8 `text`, the form in which names are compared. It unifies
// letter case and compatibility characters (the micro sign and mu, a subscript 5 and a 5).
std::string normalize_name(std::string_view text);

// Returns a hint for an unknown `name`: the closest of `known_names` by edit distance or, if none
// is close, a list of the choices.
std::string format_suggestion(std::string_view name, std::span<const std::string> known_names);

}  // namespace thalweg
