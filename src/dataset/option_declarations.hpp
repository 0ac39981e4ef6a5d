#pragma once

#include <string_view>

#include "base/names/option.hpp"
#include "dataset/options.hpp"

namespace thalweg::dataset {

// Returns the option called `name`, bound to its field of `options`. Each analysis takes the
// options that apply to it, in the order of its own help. Throws InputError if there is none.
Option get_option(DatasetOptions& options, std::string_view name);

}  // namespace thalweg::dataset
