#include "io/formats/json_tree.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <spanstream>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/parse/stored_number.hpp"

namespace thalweg::io {
namespace {

// Receives nlohmann's SAX events. nlohmann::ordered_json takes quadratic time in an object's size.
class JsonTreeBuilder {
 public:
  JsonTreeBuilder(const std::string& source, DecompressionBudget& budget)
      : source_(source), budget_(budget) {}

  bool null() { return add_scalar(""); }
  bool boolean(bool value) { return add_scalar(value ? "true" : "false"); }
  bool number_integer(std::int64_t value) { return add_scalar(std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) { return add_scalar(std::to_string(value)); }
  bool number_float(double /*value*/, std::string numeral) {
    mark_stored_number(numeral);
    return add_scalar(std::move(numeral));
  }
  bool string(const std::string& text) { return add_scalar(std::string(trim(text))); }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool key(const std::string& text) {
    key_ = text;
    return true;
  }
  bool start_object(std::size_t /*size*/) { return open_container(JsonNode::Type::object); }
  bool start_array(std::size_t /*size*/) { return open_container(JsonNode::Type::array); }
  bool end_object() { return close_container(); }
  bool end_array() { return close_container(); }
  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const std::exception& /*error*/) {
    error_position = position;
    return false;
  }

  JsonNode documents{.type = JsonNode::Type::array};
  std::size_t error_position = 0;  // In bytes from the start of the current document.

 private:
  JsonNode& add_node(JsonNode::Type type) {
    budget_.consume(sizeof(JsonNode));
    return open_nodes_.back()->children.emplace_back(type, std::exchange(key_, {}));
  }
  bool add_scalar(std::string text) {
    add_node(JsonNode::Type::scalar).text = std::move(text);
    return true;
  }
  bool open_container(JsonNode::Type type) {
    check_count(source_, open_nodes_.size(), max_json_depth, "levels of JSON");
    open_nodes_.push_back(&add_node(type));
    return true;
  }
  bool close_container() {
    open_nodes_.pop_back();
    return true;
  }

  const std::string& source_;
  DecompressionBudget& budget_;
  std::vector<JsonNode*> open_nodes_{&documents};
  std::string key_;
};

}  // namespace

JsonNode parse_json_tree(const std::string& source, std::string_view text,
                         DecompressionBudget& budget) {
  JsonTreeBuilder builder(source, budget);
  std::ispanstream stream(text);
  while ((stream >> std::ws).good()) {
    const std::size_t start = stream.tellg();
    if (nlohmann::json::sax_parse(stream, &builder, nlohmann::json::input_format_t::json, false))
      continue;
    const std::string_view parsed = text.substr(0, start + builder.error_position - 1);
    throw_input_error(
        "{}, line {}: invalid JSON. Correct it, or download the file again if it was cut short.",
        source, 1 + std::ranges::count(parsed, '\n'));
  }
  std::vector<JsonNode>& documents = builder.documents.children;
  return std::move(documents.size() == 1 ? documents[0] : builder.documents);
}

}  // namespace thalweg::io
