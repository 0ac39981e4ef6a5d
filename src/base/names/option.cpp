#include "base/names/option.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/text.hpp"

namespace thalweg {
namespace {

std::string format_bounds(const ValueBounds& bounds) {
  std::string description;
  if (std::isfinite(bounds.min_value)) {
    description =
        fmt::format(" {} {}", bounds.is_min_exclusive ? "above" : "of at least", bounds.min_value);
  }
  if (std::isfinite(bounds.max_value))
    description += fmt::format(" and at most {}", bounds.max_value);
  return description;
}

struct OptionSetter {
  const Option& option;
  std::string_view text, option_label;

  double parse_bounded_number(bool requires_integer) const {
    const ValueBounds& bounds = option.bounds;
    const std::optional<double> value = parse_number(trim(text));
    const bool is_in_bounds =
        value && *value <= bounds.max_value &&
        (bounds.is_min_exclusive ? *value > bounds.min_value : *value >= bounds.min_value);
    if (!is_in_bounds ||
        (requires_integer &&
         (*value != std::floor(*value) || std::abs(*value) > std::numeric_limits<int>::max()))) {
      throw_input_error("{}: \"{}\" is not allowed. Give a {}number{}.", option_label, text,
                        requires_integer ? "whole " : "", format_bounds(bounds));
    }
    return *value;
  }

  void operator()(bool* field) const {
    const std::string normalized = normalize_name(trim(text));
    *field = normalized == "true" || normalized == "yes" || normalized == "1";
    if (!*field && normalized != "false" && normalized != "no" && normalized != "0") {
      throw_input_error("{}: \"{}\" is not allowed. Give true or false.", option_label, text);
    }
  }
  void operator()(int* field) const { *field = static_cast<int>(parse_bounded_number(true)); }
  void operator()(double* field) const { *field = parse_bounded_number(false); }

  template <class Number>
  void operator()(std::optional<Number>* field) const {
    field->reset();
    if (normalize_name(trim(text)) != "none") (*this)(&field->emplace());
  }

  void operator()(std::string* field) const {
    const auto choice =
        std::ranges::find(option.choices, normalize_name(trim(text)), normalize_name);
    if (!option.choices.empty() && choice == option.choices.end()) {
      throw_input_error("{}: \"{}\" is not allowed. {}", option_label, text,
                        format_suggestion(text, option.choices));
    }
    *field = option.choices.empty() ? text : *choice;
  }
  void operator()(std::vector<std::string>* field) const { (*this)(&field->emplace_back()); }
};

struct OptionFormatter {
  std::string operator()(const auto* field) const { return fmt::format("{}", *field); }
  std::string operator()(const std::vector<std::string>* field) const { return join(*field, ","); }

  template <class Number>
  std::string operator()(const std::optional<Number>* field) const {
    return *field ? (*this)(&**field) : "none";
  }
};

}  // namespace

void Option::set(std::string_view text, std::string_view option_label) const {
  std::visit(OptionSetter{*this, text, option_label}, field);
}

std::string Option::format_value() const {
  return std::visit([](const auto* value) { return OptionFormatter{}(value); }, field);
}

const Option& find_option(std::span<const Option> options, std::string_view name,
                          std::string_view owner) {
  std::string normalized_name = normalize_name(name);
  std::ranges::replace(normalized_name, '-', '_');
  std::vector<std::string> known_names;
  for (const Option& option : options) {
    if (normalize_name(option.name) == normalized_name ||
        std::ranges::count(option.aliases, normalized_name) > 0)
      return option;
    known_names.emplace_back(option.name);
  }
  throw_input_error("{} has no option \"{}\". {}", owner, name,
                    format_suggestion(name, known_names));
}

}  // namespace thalweg
