#include "analyses/study/study_file.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <sstream>

#include "analyses/study/plan/learner_config.hpp"
#include "base/error.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "platform/files.hpp"

namespace thalweg::study {
namespace {

namespace fs = std::filesystem;

constexpr int study_format_version = 1;
// Each dot can nest a table, and toml++ recurses on nested tables until the stack overflows.
constexpr std::ptrdiff_t max_dot_count = 20'000;
constexpr std::size_t max_key_length = 400;

// These options are unordered lists of NAME=VALUE, so each may be written as a TOML table.
constexpr std::array<std::string_view, 5> key_value_options{"set", "turnaround", "guideline",
                                                            "delay", "use"};

std::string format_toml_location(const toml::node& node) {
  return fmt::format("{}, line {}", *node.source().path, node.source().begin.line);
}

// Returns `node` in command-line syntax. An array becomes a comma-separated list.
std::string to_option_text(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* items = node.as_array()) return join(map_to_vector(*items, to_option_text), ",");
  if (node.is_table())
    throw_input_error("{}: a value is needed here, not a table.", format_toml_location(node));
  if (const auto* number = node.as_floating_point()) return fmt::format("{:#}", number->get());
  std::ostringstream text;
  node.visit([&](const auto& value) { text << value; });
  return text.str();
}

// Adds each value of `table` to `option` as "key=value", or "key.inner=value" for a nested table.
void read_pairs(const Option& option, const toml::table& table, const std::string& prefix) {
  for (const auto& [key, value] : table) {
    const std::string name = prefix + std::string(key.str());
    if (value.is_table() && name.size() < max_key_length) {
      read_pairs(option, *value.as_table(), name + '.');
    } else {
      option.set(name + '=' + to_option_text(value), format_toml_location(value));
    }
  }
}

void read_option(std::span<const Option> options, std::string_view key, const toml::node& value) {
  const Option& option = find_option(options, key, format_toml_location(value) + ": a study");
  const std::string location = fmt::format("{}, {}", format_toml_location(value), key);
  if (value.is_table() && std::ranges::contains(key_value_options, option.name))
    return read_pairs(option, *value.as_table(), "");
  if (!value.is_array() || !option.is_list()) return option.set(to_option_text(value), location);
  for (const toml::node& item : *value.as_array()) option.set(to_option_text(item), location);
}

// A file with no `format` key is version 1.
void require_known_format(const toml::table& file) {
  const toml::node* version_node = file.get("format");
  if (version_node == nullptr) return;
  const std::int64_t version = version_node->value<std::int64_t>().value_or(0);
  if (version < 1) {
    throw_input_error(
        "{}: format is the version of the study file, a whole number. Write format = {}.",
        format_toml_location(*version_node), study_format_version);
  }
  if (version > study_format_version) {
    throw_input_error("{} is in study format {}, and this Thalweg reads up to {}. Upgrade Thalweg.",
                      *version_node->source().path, version, study_format_version);
  }
}

std::string quote_toml_string(const std::string& text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return out.str();
}

std::string format_toml_literal(const std::string& text) {
  const bool is_bare =
      text == "true" || text == "false" ||
      (parse_number(text) && (text == fmt::format("{}", *parse_number(text)) || text == "1.0"));
  return is_bare ? text : quote_toml_string(text);
}

std::string format_toml_literal(const Option& option) {
  if (option.is_list()) {
    return '[' +
           join(map_to_vector(*std::get<std::vector<std::string>*>(option.field),
                              quote_toml_string)) +
           ']';
  }
  return std::holds_alternative<std::string*>(option.field)
             ? quote_toml_string(option.format_value())
             : format_toml_literal(option.format_value());
}

std::string format_toml_entry(const Option& option) {
  return fmt::format("{} = {}", option.name, format_toml_literal(option));
}

toml::table parse_toml(std::string_view text, const fs::path& path) {
  if (std::ranges::count(text, '.') > max_dot_count)
    throw_input_error("{} is past the limit of {} dots. Check that it is a study file.",
                      path.string(), max_dot_count);
  try {
    return toml::parse(text, path.string());
  } catch (const toml::parse_error& error) {
    throw_input_error("{}, line {}: {}. A study file is TOML, such as target = \"COD\".",
                      path.string(), error.source().begin.line, error.description());
  }
}

StudyOptions read_options(const toml::table& file) {
  require_known_format(file);
  StudyOptions options;
  const std::vector<Option> definitions = get_options(options);
  for (const auto& [key, value] : file) {
    if (key != "format") read_option(definitions, key, value);
  }
  return options;
}

}  // namespace

StudyOptions parse_study_file(std::string_view text, const fs::path& path) {
  return read_options(parse_toml(text, path));
}

StudyOptions read_study_file(const fs::path& path) {
  StudyOptions options = parse_study_file(platform::read_bytes(path), path);
  options.transform_paths(
      [&](const std::string& relative_path) { return path.parent_path() / relative_path; });
  return options;
}

std::string format_study_file(StudyOptions options) {
  std::string text =
      fmt::format("{} To repeat the study: thalweg study study.toml --out DIR\nformat = {}\n",
                  study_file_heading, study_format_version);
  for (const Option& option : get_options(options)) {
    if (option.name != "set") text += format_toml_entry(option) + '\n';
  }
  std::string current_section;
  for (const std::string& setting : options.hyperparameters) {
    const auto [learner, name, value] = HyperparameterSetting::parse(setting);
    if (std::exchange(current_section, learner) != learner)
      text += fmt::format("\n[set.{}]\n", learner);
    text += fmt::format("{} = {}\n", name, format_toml_literal(value));
  }
  return text;
}

std::string transform_study_file_paths(
    std::string_view text, const fs::path& path,
    const std::function<fs::path(const std::string&)>& transform) {
  const toml::table file = parse_toml(text, path);
  StudyOptions original = read_options(file), transformed = original;
  transformed.transform_paths(transform);
  const std::vector<Option> original_options = get_options(original),
                            transformed_options = get_options(transformed);
  auto lines = text | std::views::split('\n') | std::ranges::to<std::vector<std::string>>();
  for (const auto& [key, value] : file) {
    if (key == "format") continue;
    const std::string entry = format_toml_entry(find_option(transformed_options, key, "A study"));
    if (entry == format_toml_entry(find_option(original_options, key, "A study"))) continue;
    for (auto line = value.source().begin.line; line <= value.source().end.line; ++line)
      lines.at(line - 1) = line == value.source().begin.line ? entry : "";
  }
  return join(lines, "\n");
}

fs::path make_relative_path(const fs::path& absolute_path, const fs::path& directory) {
  std::error_code ignored;
  const fs::path base_directory = fs::weakly_canonical(fs::absolute(directory), ignored);
  const auto get_top_directory = [](const fs::path& path) {
    const fs::path below_root = path.relative_path();
    return below_root.empty() ? below_root : *below_root.begin();
  };
  return get_top_directory(absolute_path) == get_top_directory(base_directory)
             ? absolute_path.lexically_relative(base_directory)
             : absolute_path;
}

}  // namespace thalweg::study
