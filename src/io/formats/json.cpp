// Converts JSON to grids: one for each array of records, named by its path.
#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/error.hpp"
#include "base/sequence.hpp"
#include "io/formats/formats.hpp"
#include "io/formats/json_tree.hpp"
#include "io/formats/workbook.hpp"
#include "io/parse/numeral.hpp"
#include "water/header_parser.hpp"
#include "water/keywords.hpp"

namespace thalweg::io {
namespace {

using JsonType = JsonNode::Type;

bool is_array_of(const JsonNode& node, JsonType type) {
  return node.type == JsonType::array && !node.children.empty() &&
         std::ranges::all_of(node.children,
                             [type](const JsonNode& child) { return child.type == type; });
}

// Converts `rows`, an array of arrays, to an array of records with `keys`.
void name_row_cells(JsonNode& rows, const std::vector<std::string>& keys,
                    DecompressionBudget& budget) {
  const auto has_every_key = [&](const JsonNode& row) {
    return row.children.size() == keys.size();
  };
  if (!std::ranges::all_of(rows.children, has_every_key)) return;
  for (JsonNode& row : rows.children) {
    row.type = JsonType::object;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      budget.consume(keys[i].size());
      row.children[i].key = keys[i];
    }
  }
}

// {"columns": ["time", "pH"], "data": [[...], ...]}, as pandas, ERDDAP and KiWIS write.
void convert_named_rows(JsonNode& object, DecompressionBudget& budget) {
  static const water::KeywordSet name_keys("columns, column names"), unit_keys("column units");
  std::vector<std::string> keys;
  for (const JsonNode& member : object.children) {
    if (member.type == JsonType::object || !member.key.starts_with("column")) continue;
    if (name_keys.matches(member.key))
      keys = member.children.empty() ? split(member.text, ',')
                                     : map_to_vector(member.children, &JsonNode::text);
    if (!unit_keys.matches(member.key) || member.children.size() != keys.size()) continue;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (!member.children[i].text.empty()) keys[i] += " (" + member.children[i].text + ")";
    }
  }
  for (JsonNode& member : object.children) {
    if (!keys.empty() && is_array_of(member, JsonType::array)) name_row_cells(member, keys, budget);
  }
  if (keys.empty()) return;
  std::erase_if(object.children, [](const JsonNode& member) {
    return name_keys.matches(member.key) || unit_keys.matches(member.key);
  });
}

// {"time": [...], "pH": [...]}: every member is a column, and all have one length.
void convert_column_arrays(JsonNode& object, DecompressionBudget& budget) {
  if (object.children.size() < 2) return;
  const std::size_t row_count = object.children[0].children.size();
  const auto is_column = [&](const JsonNode& member) {
    return member.children.size() == row_count && is_array_of(member, JsonType::scalar);
  };
  if (!std::ranges::all_of(object.children, is_column)) return;
  std::vector<JsonNode> rows(row_count, {.type = JsonType::object});
  for (JsonNode& column : object.children) {
    budget.consume(row_count * column.key.size());
    for (std::size_t row = 0; row < row_count; ++row)
      rows[row].children.emplace_back(JsonType::scalar, column.key, column.children[row].text);
  }
  object.type = JsonType::array;
  object.children = std::move(rows);
}

// A GeoJSON feature (RFC 7946) becomes its properties, with the position of a point.
void convert_feature(JsonNode& object) {
  const auto find_member = [](JsonNode& parent, std::string_view key) {
    const auto member = std::ranges::find(parent.children, key, &JsonNode::key);
    return member == parent.children.end() ? nullptr : &*member;
  };
  JsonNode *type = find_member(object, "type"), *properties = find_member(object, "properties");
  if (type == nullptr || type->text != "Feature" || properties == nullptr) return;
  std::vector<JsonNode> members = std::move(properties->children);
  JsonNode* geometry = find_member(object, "geometry");
  const JsonNode* position = geometry != nullptr ? find_member(*geometry, "coordinates") : nullptr;
  if (position != nullptr && is_array_of(*position, JsonType::scalar) &&
      position->children.size() >= 2 &&
      !std::ranges::contains(members, "longitude", &JsonNode::key)) {
    members.emplace_back(JsonType::scalar, "longitude", position->children[0].text);
    members.emplace_back(JsonType::scalar, "latitude", position->children[1].text);
  }
  object.children = std::move(members);
}

// Rewrites the other JSON table layouts as arrays of records.
void normalize_tables(JsonNode& node, DecompressionBudget& budget) {
  if (node.type == JsonType::object) {
    convert_feature(node);
    convert_named_rows(node, budget);
    convert_column_arrays(node, budget);
  }
  for (JsonNode& child : node.children) normalize_tables(child, budget);
}

std::string append_key(const std::string& path, const std::string& key) {
  return water::truncate_utf8(path.empty() ? key : path + '.' + key);
}

// Builds one grid per array of records. A nested object's members are named "outer.inner", and a
// nested record repeats the cells of its parent record.
class RecordFlattener {
 public:
  struct RecordTable {
    CellGrid grid;
    std::unordered_map<std::string, std::size_t> column_by_name;
    std::size_t value_count = 0;  // Numbers and dates, in the records' own cells.
  };

  RecordFlattener(const std::string& source, DecompressionBudget& budget)
      : source_(source), budget_(budget) {}

  void find_arrays(const JsonNode& node, const std::string& path) {
    for (const JsonNode& child : node.children) {
      if (child.type == JsonType::scalar) continue;
      if (node.type == JsonType::object) {
        find_arrays(child, append_key(path, child.key));
      } else if (child.type == JsonType::array) {
        find_arrays(child, path);
      } else {
        add_record(child, path);
      }
    }
  }

  std::map<std::string, RecordTable> tables;  // By path.

 private:
  void collect_cells(const JsonNode& object, const std::string& prefix) {
    for (const JsonNode& member : object.children) {
      if (member.type == JsonType::object) collect_cells(member, append_key(prefix, member.key));
      if (member.type == JsonType::scalar)
        cells_.emplace_back(append_key(prefix, member.key), member.text);
      if (!is_array_of(member, JsonType::scalar)) continue;
      cells_.emplace_back(append_key(prefix, member.key),
                          join(map_to_vector(member.children, &JsonNode::text), "; "));
    }
  }

  void add_record(const JsonNode& record, const std::string& path) {
    const std::size_t inherited_count = cells_.size();
    collect_cells(record, "");
    RecordTable& table = tables[path];
    check_count(source_, tables.size(), max_sheet_count, "arrays of records");
    CellGrid& grid = table.grid;
    // The header, so that records are 1-based.
    if (grid.row_info.empty()) grid.row_info.push_back({0});
    const std::uint32_t row = grid.row_count();
    grid.row_info.push_back({row});
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      const auto& [name, text] = cells_[i];
      budget_.consume(name.size() + text.size() + 1);
      if (text.empty()) continue;
      table.value_count += i >= inherited_count && (is_digit(text[0]) || text[0] == '-') ? 1 : 0;
      StringColumn* column = &get_column(table, name);
      if (column->size() > row) column = &get_column(table, append_key(path, name));
      if (column->size() > row) continue;  // A duplicate key in one object.
      column->set_cell(row, text);
      ++grid.row_info.back().filled_count;
    }
    if (grid.row_info.back().filled_count == 0) grid.row_info.pop_back();
    check_shape(source_, grid.row_count(), grid.columns.size());
    find_arrays(record, path);
    cells_.resize(inherited_count);
  }

  StringColumn& get_column(RecordTable& table, const std::string& name) const {
    CellGrid& grid = table.grid;
    const auto [entry, is_new] = table.column_by_name.try_emplace(name, grid.columns.size());
    if (is_new) {
      check_shape(source_, grid.row_count(), grid.columns.size() + 1);
      grid.columns.emplace_back().set_cell(0, name);
      ++grid.row_info[0].filled_count;
    }
    return grid.columns[entry->second];
  }

  const std::string& source_;
  DecompressionBudget& budget_;
  std::vector<std::pair<std::string, std::string>> cells_;  // Name and text, for the open records.
};

}  // namespace

bool is_json(std::string_view text) {
  text = trim(text);
  const bool is_in_array = text.starts_with('[');
  if (is_in_array) text = trim(text.substr(1));
  if (text.starts_with('{')) return trim(text.substr(1)).find_first_of("\"}") == 0;
  return is_in_array && text.find_first_of("[]") == 0;
}

std::vector<CellGrid> read_json(const std::string& source, std::string_view text,
                                DecompressionBudget& budget) {
  JsonNode root = parse_json_tree(source, text, budget);
  normalize_tables(root, budget);
  RecordFlattener flattener(source, budget);
  flattener.find_arrays(root, "");
  std::erase_if(flattener.tables,
                [](const auto& entry) { return entry.second.grid.row_count() < 2; });
  if (flattener.tables.empty()) {
    throw_input_error(
        R"({} has no array of records, such as [{{"date": "2021-04-23", "pH": 7.2}}]. Save )"
        "it in that form, or as CSV.",
        source);
  }
  const std::string main_path =
      std::ranges::max_element(flattener.tables, {}, [](const auto& entry) {
        return entry.second.value_count;
      })->first;
  std::vector<CellGrid> grids;
  for (auto& [path, table] : flattener.tables) {
    // The main grid already has the cells of its parent records.
    if (path != main_path && (path.empty() || main_path.starts_with(path + '.'))) continue;
    CellGrid& grid =
        *grids.insert(path == main_path ? grids.begin() : grids.end(), std::move(table.grid));
    grid.source = path.empty() ? source : fmt::format("{}, array \"{}\"", source, path);
    grid.name = path.empty() ? "records" : path;
    grid.is_workbook = grid.has_only_records = true;
    budget.consume(compute_empty_cell_bytes(grid));
  }
  return grids;
}

}  // namespace thalweg::io
