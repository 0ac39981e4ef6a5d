// Generates the pages that cover every command: docs/options.md and thalweg(1).
#include <fmt/core.h>

#include <array>

#include "base/sequence.hpp"
#include "base/text.hpp"
#include "help.hpp"
#include "ml/learners/registry.hpp"

namespace thalweg::cli {
namespace {

// Returns the options that nearly every command shares, so that a page lists them once.
OptionSection get_shared_section(Commands commands) {
  return {"Options of every command that reads a table",
          filter_to_vector(find_command(commands, "tidy")->get_all_options(),
                           [](const Option& option) { return option.name != "output"; })};
}

std::vector<OptionSection> get_command_sections(Command& command, const OptionSection& shared) {
  const auto is_shared = [&](const Option& option) {
    return std::ranges::count(shared.options, option.help, &Option::help) > 0;
  };
  std::vector<OptionSection> sections = get_option_sections(command);
  // A command that has only some of the shared options lists them in its own sections.
  if (std::ranges::count_if(command.get_all_options(), is_shared) < std::ssize(shared.options))
    return sections;
  for (OptionSection& section : sections) std::erase_if(section.options, is_shared);
  std::erase_if(sections, [](const OptionSection& section) { return section.options.empty(); });
  return sections;
}

std::string format_option_table(std::span<const Option> options, auto format_name) {
  std::string text = "| Name | Default | Meaning |\n| --- | --- | --- |\n";
  for (const Option& option : options) {
    std::vector<std::string> names = map_to_vector(option.aliases, format_name);
    names.insert(names.begin(), format_name(option.name));
    const std::string choices =
        option.choices.empty() ? "" : fmt::format(" One of: {}.", join(option.choices));
    text += fmt::format("| `{}` | {} | {}{} |\n", join(names, "`, `"), option.format_value(),
                        option.help, choices);
  }
  return text;
}

std::string format_command_markdown(Command& command, const OptionSection& shared) {
  const Command::Usage usage = command.get_usage();
  std::string text =
      fmt::format("\n## `{}`\n\n{}\n\n```text\n",
                  usage.format_example({.arguments = usage.arguments}), usage.summary);
  for (const UsageExample& example : usage.examples)
    text += fmt::format("# {}\n{}\n", example.description, usage.format_example(example));
  text += "```\n";
  for (const auto& [title, options] : get_command_sections(command, shared)) {
    if (title != "Options") text += fmt::format("\n### {}\n", title);
    text += '\n' + format_option_table(options, format_flag);
  }
  return text;
}

std::string format_learner_markdown(const std::string& name) {
  const std::unique_ptr<ml::Learner> learner = ml::make_learner(name);
  const std::string text = fmt::format(
      "\n### `{}`\n\n{}", name,
      format_option_table(learner->get_options(),
                          [](std::string_view option_name) { return std::string(option_name); }));
  const auto dimensions =
      map_to_vector(learner->get_search_space(), [](const ml::SearchDimension& dimension) {
        return fmt::format("`{}` {}", dimension.name, join(dimension.values));
      });
  return dimensions.empty()
             ? text
             : fmt::format("{}\n`--tune` draws from: {}.\n", text, join(dimensions, "; "));
}

// Returns `text` escaped so that roff prints it verbatim, and commands copied from the page run.
std::string escape_roff(std::string_view text) {
  std::string line = "\\&";
  for (const char character : text) {
    const std::size_t escape_index = std::string_view("\\-'~").find(character);
    constexpr std::array escapes{"\\e", "\\-", "\\(aq", "\\(ti"};
    line += escape_index < escapes.size() ? escapes.at(escape_index) : std::string(1, character);
  }
  return line;
}

std::string format_roff(const OptionSection& section) {
  std::string text = fmt::format(".I {}:\n", section.title);
  for (const Option& option : section.options)
    text += fmt::format(".TP\n.B {}\n{}\n", escape_roff(format_synopsis(option)),
                        escape_roff(format_description(option)));
  return text;
}

std::string format_roff(Command& command, const OptionSection& shared) {
  const Command::Usage usage = command.get_usage();
  std::string text =
      fmt::format(".SS {}\n{}\n", escape_roff(usage.format_example({.arguments = usage.arguments})),
                  escape_roff(trim(fmt::format("{} {}", usage.summary, command.get_help_notes()))));
  for (const UsageExample& example : usage.examples)
    text += fmt::format(".TP 4\n{}\n.B {}\n", escape_roff(example.description),
                        escape_roff(usage.format_example(example)));
  for (const OptionSection& section : get_command_sections(command, shared))
    text += ".PP\n" + format_roff(section);
  return text;
}

constexpr std::string_view man_page_header = R"(.TH THALWEG 1 "" "Thalweg )" THALWEG_VERSION R"("
.nh
.ad l
.SH NAME
thalweg \- validated, explained models of water quality, from a monitoring spreadsheet
.SH SYNOPSIS
.B thalweg
.I COMMAND
.RI [ ARGUMENT ...]
.RI [ OPTION ...]
.SH DESCRIPTION
Thalweg compares models of a parameter that is slow or costly to measure, scores the winner on
samples that had no part in choosing it, and writes a report.
An estimate never certifies water as safe.
.PP
Data go to standard output, and messages to standard error.
A FILE of \- is standard input.
A MODEL is a study's directory, or the model.thalweg in it.
.SH COMMANDS
)";

constexpr std::string_view man_page_footer = R"(.SH EXIT STATUS
0 when done; 2 for bad input or usage, with a message that says what to do; 1 for anything else.
.SH FILES
.TP
.B thalweg\-render
Beside thalweg, which runs it to draw figure files.
.TP
.B share/doc/thalweg
Under the prefix, such as /usr: the full manual, and example studies.
.SH SEE ALSO
.B thalweg \-\-reference
also lists each learner's hyperparameters.
)";

}  // namespace

std::string format_reference_page(Commands commands) {
  const OptionSection shared = get_shared_section(commands);
  std::string page =
      "# Options\n\n`thalweg --reference` prints this page. In a study file, a key is its flag "
      "without the dashes.\n";
  for (const auto& command : commands) page += format_command_markdown(*command, shared);
  page +=
      fmt::format("\n## {}\n\n{}", shared.title, format_option_table(shared.options, format_flag));
  page += "\n## Hyperparameters\n\nSet one with `--set MODEL.NAME=VALUE`.\n";
  for (const std::string& name : ml::list_learner_names()) page += format_learner_markdown(name);
  return page;
}

std::string format_man_page(Commands commands) {
  const OptionSection shared = get_shared_section(commands);
  std::string page(man_page_header);
  for (const auto& command : commands) page += format_roff(*command, shared);
  return fmt::format("{}.SH OPTIONS\n{}{}", page, format_roff(shared), man_page_footer);
}

}  // namespace thalweg::cli
