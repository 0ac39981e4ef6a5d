// Applies a caller's values to options. The command line, the server, Python and the C++ library
// all use `apply_options`.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/names/option.hpp"

namespace thalweg {

// One flag, keyword argument or JSON member. `name` may be an alias.
struct OptionAssignment {
  std::string name;
  std::vector<std::string> values;
};

// How an error message refers to an option: "--drop-order" or "drop_order".
enum class OptionLabel { flag, name };

// Applies `assignments` in order.
// - A list option's values replace the list that it had before the call, such as a study file's.
//   The option `set` is appended to instead, so that the other hyperparameters are kept.
// - A scalar option takes its last assignment, with that assignment's values joined by commas.
// Throws InputError for an invalid value, or for a name that is not an option of `owner`.
void apply_options(std::span<const Option> options, std::span<const OptionAssignment> assignments,
                   std::string_view owner, OptionLabel label_style);

// Returns the flag for the option `name`: "--drop-order" for drop_order, "-o" for o.
std::string format_flag(std::string_view name);

}  // namespace thalweg
