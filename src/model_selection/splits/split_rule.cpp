#include "model_selection/splits/split_rule.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"

namespace thalweg::model_selection {
namespace {

constexpr std::array<std::string_view, 6> kind_names{"time",       "order", "random",
                                                     "stratified", "group", "none"};

}  // namespace

SplitRule SplitRule::parse(std::string_view text) {
  const std::size_t colon = std::min(text.find(':'), text.size());
  const auto* const name =
      std::ranges::find(kind_names, normalize_name(trim(text.substr(0, colon))));
  SplitRule rule{.kind = static_cast<Kind>(name - kind_names.begin())};
  std::string_view fraction_text = text.substr(std::min(colon + 1, text.size()));
  if (rule.kind == Kind::group) {
    const std::size_t last_colon = fraction_text.rfind(':');
    const bool has_fraction = last_colon != std::string_view::npos &&
                              parse_number(trim(fraction_text.substr(last_colon + 1)));
    rule.group_column = trim(has_fraction ? fraction_text.substr(0, last_colon) : fraction_text);
    fraction_text = has_fraction ? fraction_text.substr(last_colon + 1) : "";
  }
  if (!trim(fraction_text).empty())
    rule.train_fraction =
        rule.kind == Kind::none ? 0 : parse_number(trim(fraction_text)).value_or(0);
  if (name == kind_names.end() || rule.train_fraction <= 0 || rule.train_fraction >= 1 ||
      (rule.kind == Kind::group && rule.group_column.empty())) {
    throw_input_error(
        "--split: \"{}\" is not allowed. Give time:0.7, order:0.7, random:0.7, stratified:0.7, "
        "group:COLUMN "
        "or none, where 0.7 is any share between 0 and 1 to train on.",
        text);
  }
  return rule;
}

std::vector<SplitRule> SplitRule::parse_list(std::string_view text) {
  std::vector<std::string> texts;
  for (const std::string& token : split(text, ',')) {
    if (texts.empty() ||
        std::ranges::contains(kind_names, normalize_name(token.substr(0, token.find(':'))))) {
      texts.push_back(token);
    } else if (const std::optional<double> fraction = parse_number(token)) {
      SplitRule rule = parse(texts.back());
      rule.train_fraction = *fraction;
      texts.push_back(rule.to_string());
    } else {
      texts.back() += ',' + token;  // Another grouping column.
    }
  }
  return map_to_vector(texts, parse);
}

std::string SplitRule::to_string() const {
  const std::string_view name = kind_names.at(static_cast<std::size_t>(kind));
  if (kind == Kind::none) return std::string(name);
  if (kind != Kind::group) return fmt::format("{}:{}", name, train_fraction);
  return train_fraction == SplitRule{}.train_fraction
             ? "group:" + group_column
             : fmt::format("group:{}:{}", group_column, train_fraction);
}

}  // namespace thalweg::model_selection
