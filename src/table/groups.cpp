#include "table/groups.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/names/label.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"

namespace thalweg::table {

std::string format_group_name(std::span<const Column* const> columns, RowIndex row) {
  const auto labels = map_to_vector(columns, [&](const Column* column) {
    return column != nullptr ? column->format_cell(row) : "";
  });
  return std::ranges::all_of(labels, &std::string::empty) ? "" : join(labels, " / ");
}

RowGroups::RowGroups(std::size_t row_count, std::span<const Column* const> columns) {
  struct Group {
    std::string name;
    std::size_t name_count = 0;
    std::uint32_t index = 0;
  };
  struct NameVariant {
    Group* group = nullptr;
    std::size_t count = 0;
  };
  std::map<std::string, Group> by_normal_form;
  std::unordered_map<std::string, NameVariant> variants;
  const auto groups = map_to_vector(make_indices(row_count), [&](RowIndex row) {
    const std::string name = format_group_name(columns, row);
    auto& [group, count] = variants[name];
    if (group == nullptr) group = &by_normal_form[normalize_label(name)];
    if (++count > group->name_count) {
      group->name = name;
      group->name_count = count;
    }
    return group;
  });
  for (auto& [normal_form, group] : by_normal_form) {
    group.index = names.size();
    names.push_back(group.name);
  }
  group_indices = map_to_vector(groups, &Group::index);
}

std::vector<std::vector<RowIndex>> RowGroups::partition_rows(std::span<const RowIndex> rows) const {
  std::vector<std::vector<RowIndex>> rows_by_group(names.size());
  for (const RowIndex row : rows) rows_by_group[group_indices[row]].push_back(row);
  return rows_by_group;
}

}  // namespace thalweg::table
