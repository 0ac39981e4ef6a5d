// Parses dialects: the embedded ones, a user's file and --qualifier.
#include <toml++/toml.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "io/agencies/dialect.hpp"
#include "platform/files.hpp"
#include "water/keywords.hpp"

namespace thalweg::io {
std::string_view dialects_text();
}  // namespace thalweg::io

namespace thalweg::io {
namespace {

using Names = std::vector<std::string>;

// In the order of LongRole.
const Names& get_role_names() {
  static const Names names = split(
      "parameter, value, unit, code, usgs_code, fraction, basis, statistic, attribute, method, "
      "qualifier, remark, comment, detected, censored, limit, lower_limit, upper_limit, "
      "limit_unit, "
      "limit_type, status, tissue, activity_id, depth_unit, medium, sample_type, station, sample, "
      "depth, position, other",
      ',');
  return names;
}

struct CodeListSpec {
  std::string name;
  Names meanings;  // Empty if any meaning is allowed.
};

// In the order of CodeList.
const std::vector<CodeListSpec>& get_code_list_specs() {
  static const std::vector<CodeListSpec> specs{
      {"qualifiers", {"below", "unquantified", "above", "rejected", "keep"}},
      {"limit_types", {"lower", "upper", "other"}},
      {"statuses", {"rejected", "keep"}},
      {"sample_types", {"control", "replicate", "field", "keep"}},
      {"media", {"water", "other"}},
      {"stations", {"control"}},
      {"fractions", {}},
      {"statistics", {}},
      {"parameters", {}},
      {"units", {}}};
  return specs;
}

std::size_t find_name_index(const Names& names, std::string_view name, std::string_view location) {
  const auto match = std::ranges::find(names, name);
  if (match == names.end())
    throw_input_error("{}: unknown name \"{}\". {}", location, name,
                      format_suggestion(name, names));
  return match - names.begin();
}

// Parses one dialect's TOML table.
class DialectParser {
 public:
  DialectParser(std::string source, std::span<const Dialect> known_dialects)
      : source_(std::move(source)), known_dialects_(known_dialects) {}

  Dialect parse(const toml::table& table) const {
    Names keys{"title", "source", "extends", "signature", "exhaustive", "date_order", "columns"};
    const std::size_t first_list_index = keys.size();
    keys.append_range(map_to_vector(get_code_list_specs(), &CodeListSpec::name));
    Dialect dialect;
    for (const auto& [key, node] : table) {
      const std::size_t index = find_name_index(keys, key.str(), format_location(node));
      if (key == "title") dialect.title = get<std::string>(node, "a string");
      if (key == "source") dialect.source = get<std::string>(node, "a string");
      if (key == "extends") dialect.parent = find_parent(node);
      if (key == "signature")
        dialect.signature = map_to_vector(get_list(node), water::make_lookup_key);
      if (key == "exhaustive") dialect.is_exhaustive = get<bool>(node, "true or false");
      if (key == "date_order") dialect.date_order = get_date_order(node);
      if (key == "columns") parse_columns(node, dialect);
      if (index >= first_list_index) parse_codes(node, index - first_list_index, dialect);
    }
    return dialect;
  }

 private:
  std::string format_location(const toml::node& node) const {
    return fmt::format("{}, line {}", source_, node.source().begin.line);
  }

  template <class Value>
  Value get(const toml::node& node, std::string_view expected) const {
    if (!node.is<Value>()) throw_input_error("{}: expected {}.", format_location(node), expected);
    return *node.value<Value>();
  }

  const toml::table& get_table(const toml::node& node) const {
    if (!node.is_table()) throw_input_error("{}: expected a table.", format_location(node));
    return *node.as_table();
  }

  Names get_list(const toml::node& node) const {
    constexpr std::string_view expected = "a comma-separated string or an array of strings";
    if (!node.is_array()) return split(get<std::string>(node, expected), ',');
    return map_to_vector(*node.as_array(),
                         [&](const toml::node& item) { return get<std::string>(item, expected); });
  }

  std::string get_date_order(const toml::node& node) const {
    const Names orders{"dmy", "mdy", "ymd"};
    return orders[find_name_index(orders, get<std::string>(node, "a string"),
                                  format_location(node))];
  }

  const Dialect* find_parent(const toml::node& node) const {
    return &known_dialects_[find_name_index(map_to_vector(known_dialects_, &Dialect::name),
                                            get<std::string>(node, "a string"),
                                            format_location(node))];
  }

  void parse_columns(const toml::node& node, Dialect& dialect) const {
    for (const auto& [role, headers] : get_table(node)) {
      const std::size_t index =
          find_name_index(get_role_names(), role.str(), format_location(headers));
      dialect.headers[static_cast<LongRole>(index)] =
          map_to_vector(get_list(headers), water::make_lookup_key);
    }
  }

  void parse_codes(const toml::node& node, std::size_t list_index, Dialect& dialect) const {
    const Names& meanings = get_code_list_specs()[list_index].meanings;
    CodeTable& table = dialect.codes[static_cast<CodeList>(list_index)];
    for (const auto& [key, codes] : get_table(node)) {
      const std::string meaning(key.str());
      if (!meanings.empty()) find_name_index(meanings, meaning, format_location(codes));
      for (const std::string& code : get_list(codes)) table.add(code, meaning);
    }
  }

  std::string source_;
  std::span<const Dialect> known_dialects_;
};

std::vector<Dialect> load_builtin_dialects() {
  const toml::table file = toml::parse(dialects_text());
  std::vector<std::pair<std::string, const toml::table*>> entries;
  for (const auto& [name, node] : file) entries.emplace_back(name.str(), node.as_table());
  std::ranges::sort(entries, {},
                    [](const auto& entry) { return entry.second->source().begin.line; });
  std::vector<Dialect> dialects;
  dialects.reserve(entries.size());  // Keeps the `parent` pointers valid.
  for (const auto& [name, table] : entries) {
    Dialect dialect = DialectParser("dialects.toml", dialects).parse(*table);
    dialect.name = name;
    if (dialect.parent == nullptr && !dialects.empty()) dialect.parent = &dialects.front();
    dialects.push_back(std::move(dialect));
  }
  return dialects;
}

}  // namespace

std::span<const Dialect> get_builtin_dialects() {
  static const std::vector<Dialect> dialects = load_builtin_dialects();
  return dialects;
}

const Dialect& get_builtin_dialect(std::string_view name) {
  return *std::ranges::find(get_builtin_dialects(), name, &Dialect::name);
}

Dialect parse_dialect(std::string_view toml_text, const std::string& source) {
  constexpr std::size_t max_file_size = 1 << 20;
  if (toml_text.size() > max_file_size)
    throw_input_error("{} is larger than the limit of 1 MB for --dialect.", source);
  // The TOML parser recurses once for each dot of a key.
  constexpr std::ptrdiff_t max_dot_count = 5'000;
  if (std::ranges::count(toml_text, '.') > max_dot_count)
    throw_input_error("{} has more than the limit of {} dots for --dialect.", source,
                      max_dot_count);
  try {
    return DialectParser(source, get_builtin_dialects()).parse(toml::parse(toml_text));
  } catch (const toml::parse_error& error) {
    throw_input_error("{}, line {}: invalid TOML: {}", source, error.source().begin.line,
                      error.description());
  }
}

Dialect load_user_dialect(const ReadOptions& options) {
  Dialect dialect;
  if (!options.dialect.empty())
    dialect = parse_dialect(platform::read_bytes(options.dialect), options.dialect);
  const Names& meanings = get_code_list_specs().front().meanings;
  for (const std::string& assignment : options.qualifiers) {
    const std::size_t equals_index = assignment.rfind('=');
    const std::string meaning =
        normalize_name(trim(std::string_view(assignment).substr(equals_index + 1)));
    if (equals_index == std::string::npos || !std::ranges::contains(meanings, meaning)) {
      throw_input_error("--qualifier: \"{}\" is not CODE=MEANING, where MEANING is one of {}.",
                        assignment, join(meanings));
    }
    // `make_key` removes "*", so that it does not act as a wildcard.
    dialect.codes[CodeList::qualifiers].add(CodeTable::make_key(assignment.substr(0, equals_index)),
                                            meaning);
  }
  return dialect;
}

}  // namespace thalweg::io
