#include "io/long_format/layout.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "io/layout/field_content.hpp"
#include "io/long_format/content_roles.hpp"
#include "io/long_format/infer_roles.hpp"
#include "io/long_format/text_results.hpp"
#include "io/parse/result.hpp"
#include "water/keywords.hpp"

namespace thalweg::io {
namespace {

using FieldIndices = std::unordered_map<std::string, std::size_t>;  // By header key.

FieldIndices index_headers(const TextTable& sheet) {
  FieldIndices field_indices;
  for (std::size_t i = 0; i < sheet.fields.size(); ++i)
    field_indices.try_emplace(water::make_lookup_key(sheet.fields[i].header), i);
  return field_indices;
}

bool has_any_header(const std::vector<std::string>& keys, const FieldIndices& field_indices) {
  return std::ranges::any_of(keys, [&](const auto& key) { return field_indices.contains(key); });
}

// Returns whether the sheet has a header that `dialect` itself, not its parent, lists for `role`.
bool has_own_header(const Dialect& dialect, LongRole role, const FieldIndices& field_indices) {
  return dialect.headers.contains(role) && has_any_header(dialect.headers.at(role), field_indices);
}

bool matches_headers(const Dialect& dialect, const FieldIndices& field_indices) {
  return has_own_header(dialect, LongRole::parameter, field_indices) &&
         has_own_header(dialect, LongRole::value, field_indices) &&
         (dialect.signature.empty() || has_any_header(dialect.signature, field_indices));
}

// Returns the user's dialect. Its default parent is the built-in dialect that matches the headers.
Dialect select_dialect(const FieldIndices& field_indices, const ReadOptions& options) {
  Dialect dialect = load_user_dialect(options);
  if (dialect.parent == nullptr) {
    const std::span<const Dialect> builtin = get_builtin_dialects();
    const auto agency = std::find_if(builtin.begin() + 1, builtin.end(), [&](const Dialect& other) {
      return matches_headers(other, field_indices);
    });
    dialect.parent = agency == builtin.end() ? &builtin.front() : &*agency;
  }
  if (dialect.title.empty()) dialect.title = dialect.parent->title;
  if (dialect.title.empty()) dialect.title = get_builtin_dialect("generic").title;
  if (dialect.date_order.empty()) dialect.date_order = dialect.parent->date_order;
  dialect.is_exhaustive |= dialect.parent->is_exhaustive;
  return dialect;
}

// A field keeps the roles of the first dialect in the chain that lists its header.
void bind_listed_headers(const FieldIndices& field_indices, LongLayout& layout) {
  for (const Dialect* dialect = &layout.dialect; dialect != nullptr; dialect = dialect->parent) {
    std::vector<std::pair<LongRole, Binding>> bindings;
    for (const auto& [role, keys] : dialect->headers) {
      const bool is_multi_valued = is_repeatable(role) || role == LongRole::other;
      if (layout.has(role) && !is_multi_valued) continue;
      for (std::size_t i = 0; i < keys.size(); ++i) {
        const auto field = field_indices.find(keys[i]);
        if (field == field_indices.end() || layout.find_role(field->second)) continue;
        bindings.emplace_back(role, Binding{field->second, i, keys.size()});
        if (!is_multi_valued) break;
      }
    }
    for (const auto& [role, binding] : bindings) layout.bind(role, binding);
  }
}

void bind_long_option(TextTable& sheet, const std::string& option, LongLayout& layout) {
  constexpr LongRole roles[]{LongRole::parameter, LongRole::value, LongRole::unit};
  const std::vector<std::string> headers = split(option, ',');
  if (headers.size() < 2 || headers.size() > 3) {
    throw_input_error("--long takes PARAMETER,VALUE or PARAMETER,VALUE,UNIT, or else \"no\".");
  }
  for (std::size_t i = 0; i < headers.size(); ++i) {
    const Field* field = sheet.find_field(headers[i]);
    if (field == nullptr) {
      const std::vector<std::string> known_headers = map_to_vector(sheet.fields, &Field::header);
      throw_input_error("{} has no column \"{}\". {}", sheet.source, headers[i],
                        format_suggestion(headers[i], known_headers));
    }
    layout.bind(roles[i], {static_cast<std::size_t>(field - sheet.fields.data())});
  }
}

// A misspelled header in the user's dialect must not leave a long table unpivoted.
void require_user_headers(const TextTable& sheet, const FieldIndices& field_indices,
                          const LongLayout& layout) {
  if (layout.is_complete() ||
      (!has_own_header(layout.dialect, LongRole::parameter, field_indices) &&
       !has_own_header(layout.dialect, LongRole::value, field_indices)))
    return;
  throw_input_error("{} has no {} column of those that --dialect lists. Its columns are {}.",
                    sheet.source, layout.has(LongRole::value) ? "parameter" : "value",
                    join(map_to_vector(sheet.fields, &Field::header)));
}

}  // namespace

std::optional<LongRole> LongLayout::find_role(std::size_t field_index) const {
  for (std::size_t role = 0; role < bindings_.size(); ++role) {
    if (std::ranges::contains(bindings_[role], field_index, &Binding::field_index))
      return static_cast<LongRole>(role);
  }
  return {};
}

const Field* LongLayout::find_field(const TextTable& sheet, LongRole role) const {
  return has(role) ? &sheet.fields[get_bindings(role).front().field_index] : nullptr;
}

const Field* LongLayout::find_partner(const TextTable& sheet, const Binding& binding,
                                      LongRole role) const {
  // Pairs headers that differ only by a unit word, such as "MDL Units" and "MDL".
  const std::vector<std::string> words = water::tokenize(sheet.fields[binding.field_index].header);
  for (const Binding& partner : get_bindings(role)) {
    const Field& field = sheet.fields[partner.field_index];
    std::vector<std::string> stem = water::tokenize(field.header);
    if (std::erase_if(stem, is_unit_word) > 0 && stem == words) return &field;
  }
  for (const Binding& partner : get_bindings(role)) {
    if (partner.list_size != binding.list_size || partner.list_index == binding.list_index)
      return &sheet.fields[partner.field_index];
  }
  return nullptr;
}

std::string_view get_metadata(const Field* field, RowIndex row) {
  if (field == nullptr) return {};
  const std::string_view cell = field->cells[row];
  return cell.empty() || is_null_token(cell) ? std::string_view() : cell;
}

std::string_view LongLayout::get_text(const TextTable& sheet, LongRole role, RowIndex row) const {
  if (!has(role)) return {};
  const Field& field = sheet.fields[get_bindings(role).front().field_index];
  // A parameter named "NA" is sodium.
  return role <= LongRole::value ? field.cells[row] : get_metadata(&field, row);
}

std::optional<LongLayout> find_long_layout(TextTable& sheet, const ReadOptions& options) {
  if (options.long_columns == "no") return {};
  const FieldIndices field_indices = index_headers(sheet);
  LongLayout layout(select_dialect(field_indices, options));
  if (options.long_columns != "auto") bind_long_option(sheet, options.long_columns, layout);
  bind_listed_headers(field_indices, layout);
  require_user_headers(sheet, field_indices, layout);
  if (!infer_result_roles(sheet, layout)) return {};
  infer_qualifier_roles(sheet, layout);
  if (!layout.is_exhaustive()) {
    merge_text_results(sheet, layout);
    infer_roles_from_content(sheet, layout);
  }
  return layout;
}

}  // namespace thalweg::io
