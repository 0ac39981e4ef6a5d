#include "inference/json_lines_writer.hpp"

#include <nlohmann/json.hpp>

namespace thalweg::inference {
namespace {

// Replaces invalid UTF-8, which text from a feed can contain.
std::string serialize_json_value(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

JsonLinesWriter::JsonLinesWriter(std::span<const std::string> keys) {
  for (const std::string& key : keys) serialized_keys_.push_back(serialize_json_value(key));
}

JsonLinesWriter& JsonLinesWriter::write_member(const std::string& serialized_value) {
  bytes_ += key_index_ == 0 ? '{' : ',';
  bytes_ += serialized_keys_.at(key_index_++) + ':' + serialized_value;
  return *this;
}

JsonLinesWriter& JsonLinesWriter::write_text(std::string_view value) {
  return write_member(serialize_json_value(value));
}

JsonLinesWriter& JsonLinesWriter::write_number(double value) {
  return write_member(serialize_json_value(value));
}

JsonLinesWriter& JsonLinesWriter::write_array(const std::vector<std::string>& values) {
  return write_member(serialize_json_value(values));
}

void JsonLinesWriter::end_row() {
  bytes_ += "}\n";
  key_index_ = 0;
}

}  // namespace thalweg::inference
