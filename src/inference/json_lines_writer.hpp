#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace thalweg::inference {

// Builds one JSON object per row, one value at a time. Its interface matches CsvWriter's, so that
// the same code can write either format.
class JsonLinesWriter {
 public:
  // Each row must have one value for each of `keys`, in order.
  explicit JsonLinesWriter(std::span<const std::string> keys);

  JsonLinesWriter& write_text(std::string_view value);
  // NaN is written as null.
  JsonLinesWriter& write_number(double value);
  JsonLinesWriter& write_array(const std::vector<std::string>& values);
  void end_row();

  // Returns the rows written since the previous call.
  std::string release() { return std::exchange(bytes_, {}); }

 private:
  JsonLinesWriter& write_member(const std::string& serialized_value);

  std::vector<std::string> serialized_keys_;
  std::size_t key_index_ = 0;
  std::string bytes_;
};

}  // namespace thalweg::inference
