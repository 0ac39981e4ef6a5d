#include "table_file.hpp"

#include <fstream>

#include "base/sequence.hpp"

namespace thalweg {

TableFile::TableFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit);
  const auto read_doubles = [&](double count) {
    std::vector<double> values(static_cast<std::size_t>(count));
    file.read(reinterpret_cast<char*>(values.data()), std::span(values).size_bytes());
    return values;
  };
  const std::vector<double> counts = read_doubles(4);
  training_row_count = static_cast<std::size_t>(counts[1]);
  class_count = static_cast<std::size_t>(counts[3]);
  category_counts = read_doubles(counts[2]);
  features = map_to_vector(category_counts, [&](double) { return read_doubles(counts[0]); });
  target = read_doubles(counts[0]);
}

Matrix TableFile::get_rows(std::size_t first, std::size_t count) const {
  return {count, map_to_vector(features,
                               [&](const std::vector<double>& column) { return &column[first]; })};
}

UnbinnedTrainingSet::UnbinnedTrainingSet(const TableFile& table)
    : training_set{.target = std::span(table.target).first(table.training_row_count),
                   .class_count = table.class_count} {
  for (std::size_t i = 0; i < table.features.size(); ++i) {
    const auto first = table.features[i].begin();
    training_set.features.push_back(
        &columns.emplace_back(std::vector(first, first + table.training_row_count),
                              static_cast<std::size_t>(table.category_counts[i])));
  }
}

}  // namespace thalweg
