#include "io/aliases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/names/name_matching.hpp"
#include "base/text.hpp"
#include "water/header_parser.hpp"
#include "water/keywords.hpp"
#include "water/parameter_descriptor.hpp"

namespace thalweg::io {
namespace {

// Adds each parameter's symbol as an alias of its least specific columns that name no location.
void add_symbol_aliases(std::vector<table::Column>& columns) {
  std::map<std::string, std::map<int, std::vector<table::Column*>>> candidates;  // By specificity.
  for (table::Column& column : columns) {
    if (column.role != table::ColumnRole::measurement) continue;
    const water::ParameterDescriptor descriptor = water::identify_parameter(column);
    if (const auto specificity = descriptor.get_specificity();
        specificity && descriptor.context.empty())
      candidates[descriptor.determinand->symbol][*specificity].push_back(&column);
  }
  for (const auto& [symbol, by_specificity] : candidates) {
    for (table::Column* column : by_specificity.begin()->second) column->aliases.push_back(symbol);
  }
}

void add_aliases(table::Column& column) {
  std::vector<std::string>& aliases = column.aliases;
  const std::string stem = water::parse_header(column.name).stem;
  aliases.push_back(stem);
  const std::size_t stem_end = std::min(stem.find('('), stem.find(','));
  if (stem_end != std::string::npos) aliases.emplace_back(trim(stem.substr(0, stem_end)));
  if (const std::size_t open_parenthesis = stem.rfind('(');
      open_parenthesis != std::string::npos && stem.ends_with(')')) {
    aliases.push_back(stem.substr(open_parenthesis + 1, stem.size() - open_parenthesis - 2));
  }
  for (const std::string& word : water::tokenize(stem)) {
    // A USGS code.
    if (word.size() == 5 && parse_number(word)) aliases.insert(aliases.end(), {word, "p" + word});
  }
  std::ranges::sort(aliases);
  aliases.erase(std::unique(aliases.begin(), aliases.end()), aliases.end());
  std::erase_if(aliases,
                [&](const std::string& alias) { return alias.empty() || alias == column.name; });
}

}  // namespace

void resolve_column_names(table::Table& table) {
  add_symbol_aliases(table.columns);
  std::map<std::string, int> name_counts, header_counts;
  for (const table::Column& column : table.columns) ++name_counts[normalize_name(column.name)];
  for (table::Column& column : table.columns) {
    const bool is_duplicate = name_counts[normalize_name(column.name)] > 1;
    if (const int count = ++header_counts[column.header]; count > 1)
      column.header += fmt::format(" #{}", count);
    if (is_duplicate) column.aliases.push_back(std::exchange(column.name, column.header));
    add_aliases(column);
  }
}

}  // namespace thalweg::io
