// A long table has one result per row, and a column that names each result's parameter.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "io/agencies/dialect.hpp"
#include "io/options.hpp"
#include "io/text_table.hpp"

namespace thalweg::io {

// The assignment of one field to a role.
struct Binding {
  std::size_t field_index;
  // Where a dialect lists as many units or types as limits or depths, they pair by list index.
  std::size_t list_index = 0, list_size = 1;
};

// The dialect of a long table, and the role of each of its fields.
class LongLayout {
 public:
  explicit LongLayout(Dialect table_dialect) : dialect(std::move(table_dialect)) {}

  void bind(LongRole role, Binding binding) { bindings_[to_index(role)].push_back(binding); }

  std::span<const Binding> get_bindings(LongRole role) const { return bindings_[to_index(role)]; }
  bool has(LongRole role) const { return !get_bindings(role).empty(); }
  bool is_complete() const { return has(LongRole::parameter) && has(LongRole::value); }
  // Returns the field's first role, or nullopt if it has none.
  std::optional<LongRole> find_role(std::size_t field_index) const;
  // Returns the first field in `role`, or null.
  const Field* find_field(const TextTable& sheet, LongRole role) const;
  // Returns the field in `role` that is paired with `binding`, or null.
  const Field* find_partner(const TextTable& sheet, const Binding& binding, LongRole role) const;

  // Returns the cell of the first field in `role`, or an empty string if there is none.
  std::string_view get_text(const TextTable& sheet, LongRole role, RowIndex row) const;

  // Returns whether only the bound fields distinguish results, so that the others need no
  // inspection.
  bool is_exhaustive() const { return dialect.is_exhaustive && has(LongRole::station); }

  Dialect dialect;

 private:
  static std::size_t to_index(LongRole role) { return static_cast<std::size_t>(role); }

  std::vector<std::vector<Binding>> bindings_{to_index(LongRole::other) + 1};
};

// Returns a cell that describes a result. "NA", which R writes in empty cells, and a null `field`
// give an empty string.
std::string_view get_metadata(const Field* field, RowIndex row);

// Returns nullopt unless the headers, the content or --long identify `sheet` as a long table.
std::optional<LongLayout> find_long_layout(TextTable& sheet, const ReadOptions& options);

}  // namespace thalweg::io
