#include "io/formats/number_styles.hpp"

namespace thalweg::io {

void NumberStyles::add_format(std::size_t id, std::string_view code) {
  if (format_index_by_id_.try_emplace(id, formats_.size()).second) formats_.emplace_back(code);
}

void NumberStyles::add_style(std::size_t format_id) {
  const auto [entry, is_new] = format_index_by_id_.try_emplace(format_id, formats_.size());
  if (is_new) formats_.push_back(ExcelNumberFormat::make_built_in(format_id));
  format_index_by_style_.push_back(entry->second);
}

}  // namespace thalweg::io
