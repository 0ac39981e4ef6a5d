// Formats the commands' usage and options as terminal help, Markdown and a man page.
#pragma once

#include <string>
#include <vector>

#include "command.hpp"

namespace thalweg::cli {

struct OptionSection {
  std::string_view title;
  std::vector<Option> options;
};

std::vector<OptionSection> get_option_sections(Command& command);

// Returns the flags and the value placeholder, such as "--out, -o DIR".
std::string format_synopsis(const Option& option);

// Returns the help text of `option`, followed by its default unless that is unset, already stated,
// or a switch's.
std::string format_description(const Option& option);

// Terminal help, defined in help.cpp.
std::string format_overview(Commands commands);
std::string format_help(Command& command);

// Defined in reference.cpp. The reference page is Markdown, and also lists every learner's
// hyperparameters.
std::string format_reference_page(Commands commands);
std::string format_man_page(Commands commands);

}  // namespace thalweg::cli
