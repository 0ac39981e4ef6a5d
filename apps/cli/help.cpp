#include "help.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace thalweg::cli {
namespace {

constexpr std::size_t page_width = 80;

// Returns `label` followed by `text`, wrapped at `page_width` and indented by `indent`. If `label`
// does not fit within `indent`, `text` starts on the next line.
std::string format_entry(std::string_view label, std::string_view text, std::size_t indent) {
  std::string lines, line(label);
  if (!line.empty() && line.size() + 2 > indent) lines = std::exchange(line, "") + '\n';
  for (const std::string& word : split(text, ' ')) {
    if (line.size() > indent && line.size() + 1 + word.size() > page_width)
      lines += std::exchange(line, "") + '\n';
    line.resize(line.size() > indent ? line.size() + 1 : indent, ' ');
    line += word;
  }
  return lines + line + '\n';
}

std::string format_example_lines(const Command::Usage& usage, const UsageExample& example) {
  return fmt::format("  # {}\n  {}\n", example.description, usage.format_example(example));
}

}  // namespace

std::vector<OptionSection> get_option_sections(Command& command) {
  std::vector<OptionHeading> headings = command.get_usage().headings;
  headings.push_back({"sheet", "Reading files"});
  std::vector<OptionSection> sections{{"Options"}};
  for (const Option& option : command.get_all_options()) {
    const auto heading = std::ranges::find(headings, option.name, &OptionHeading::first_option);
    if (heading != headings.end()) sections.push_back({heading->title});
    OptionSection& section = option.name == "threads" ? sections.front() : sections.back();
    section.options.push_back(option);
  }
  std::erase_if(sections, [](const OptionSection& section) { return section.options.empty(); });
  return sections;
}

std::string format_synopsis(const Option& option) {
  return std::string(trim(join(get_flags(option)) + ' ' + get_placeholder(option)));
}

std::string format_description(const Option& option) {
  const std::string value = option.format_value();
  const bool is_unset = value.empty() || (value == "none" && option.choices.empty());
  if (is_unset || is_switch(option) || option.help.contains("Default:"))
    return std::string(option.help);
  return fmt::format("{} Default: {}.", option.help, value);
}

std::string format_overview(Commands commands) {
  std::string text =
      "Thalweg makes a validated, explained model from a water-monitoring spreadsheet.\n\n"
      "Usage: thalweg COMMAND [ARGUMENT...] [OPTION...]\n\nCommands:\n";
  for (const auto& command : commands) {
    const Command::Usage usage = command->get_usage();
    text += format_entry(fmt::format("  {}", usage.name), usage.summary, 14);
  }
  text += "\nExamples:\n";
  for (const char* name : {"inspect", "study", "predict"}) {
    const Command::Usage usage = find_command(commands, name)->get_usage();
    text += format_example_lines(usage, usage.examples.front());
  }
  return text +
         "\nthalweg COMMAND --help gives its options and more examples. thalweg --reference\n"
         "lists every option and hyperparameter, and thalweg --version the version.\n";
}

std::string format_help(Command& command) {
  const Command::Usage usage = command.get_usage();
  const std::vector<OptionSection> sections = get_option_sections(command);
  std::string text = fmt::format("{}\n\nUsage: {}{}\n", usage.summary,
                                 usage.format_example({.arguments = usage.arguments}),
                                 sections.empty() ? "" : " [OPTION...]");
  for (const auto& [title, options] : sections) {
    text += fmt::format("\n{}:\n", title);
    for (const Option& option : options)
      text += format_entry("  " + format_synopsis(option), format_description(option), 26);
  }
  if (const std::string notes = command.get_help_notes(); !notes.empty())
    text += '\n' + format_entry("", notes, 0);
  // The examples come last, so that they stay on screen.
  text += "\nExamples:\n";
  for (const UsageExample& example : usage.examples) text += format_example_lines(usage, example);
  return text;
}

}  // namespace thalweg::cli
