// Parts of a command's help that accompany its options.
#pragma once

#include <string_view>

namespace thalweg {

struct UsageExample {
  std::string_view description, arguments;  // `arguments` follow the command name.
};

// A help section that starts at `first_option` and runs to the next heading.
struct OptionHeading {
  std::string_view first_option, title;
};

}  // namespace thalweg
