// The field numbers are those of onnx.proto. Messages are written with protozero, since loading
// libonnx and libprotobuf would slow the start of every command.
#include "inference/onnx/graph.hpp"

#include <protozero/pbf_writer.hpp>

#include "base/sequence.hpp"
#include "inference/onnx/operators.hpp"

namespace thalweg::inference::onnx {
namespace {

using Writer = protozero::pbf_writer;

// The versions of ONNX 1.16, the first release whose tree ensembles support double precision.
constexpr int ir_version = 10, default_opset_version = 21, ml_opset_version = 5;
constexpr const char* ml_domain = "ai.onnx.ml";

namespace field {
enum Model {
  ir = 1,
  producer = 2,
  producer_version = 3,
  doc_string = 6,
  graph = 7,
  opset = 8,
  pair = 14
};
enum Graph { node = 1, graph_name = 2, initializer = 5, graph_input = 11, graph_output = 12 };
enum Node { argument = 1, result = 2, operation = 4, attribute = 5, domain = 7 };
enum Attribute { name = 1, integer = 3, text = 4, tensor = 5, integers = 8, texts = 9, kind = 20 };
enum Tensor { dimensions = 1, data_type = 2, strings = 6, tensor_name = 8, raw_data = 9 };
enum ValueInfo { value_name = 1, value_type = 2, value_doc_string = 3 };
}  // namespace field

enum AttributeType {
  attribute_int = 2,
  attribute_string = 3,
  attribute_tensor = 4,
  attribute_ints = 7,
  attribute_strings = 8
};

void add_text(Writer& writer, int field, std::string_view text) {
  writer.add_bytes(field, text.data(), text.size());
}

template <class Item>
std::string serialize_tensor(DataType type, const std::vector<Item>& items, const Integers& shape) {
  std::string message;
  Writer writer(message);
  for (const std::int64_t size : shape.empty() ? Integers{std::ssize(items)} : shape)
    writer.add_int64(field::dimensions, size);
  writer.add_int32(field::data_type, static_cast<int>(type));
  if constexpr (std::is_arithmetic_v<Item>) {
    writer.add_bytes(field::raw_data, reinterpret_cast<const char*>(items.data()),
                     items.size() * sizeof(Item));
  } else {
    for (const std::string& text : items) add_text(writer, field::strings, text);
  }
  return message;
}

Writer begin_attribute(std::string& message, std::string_view name, AttributeType kind) {
  Writer writer(message);
  add_text(writer, field::name, name);
  writer.add_int32(field::kind, kind);
  return writer;
}

}  // namespace

Constant::Constant(const std::vector<double>& numbers, const Integers& shape)
    : message(serialize_tensor(DataType::float64, numbers, shape)) {}
Constant::Constant(const Integers& integers, const Integers& shape)
    : message(serialize_tensor(DataType::int64, integers, shape)) {}
Constant::Constant(const std::vector<std::uint8_t>& bytes, const Integers& shape)
    : message(serialize_tensor(DataType::uint8, bytes, shape)) {}
Constant::Constant(const std::vector<std::string>& texts)
    : message(serialize_tensor(DataType::string, texts, {})) {}

Attribute::Attribute(std::string_view name, std::int64_t integer) {
  begin_attribute(message, name, attribute_int).add_int64(field::integer, integer);
}
Attribute::Attribute(std::string_view name, std::string_view text) {
  begin_attribute(message, name, attribute_string).add_bytes(field::text, text.data(), text.size());
}
Attribute::Attribute(std::string_view name, const Integers& integers) {
  begin_attribute(message, name, attribute_ints)
      .add_packed_int64(field::integers, integers.begin(), integers.end());
}
Attribute::Attribute(std::string_view name, const std::vector<std::string>& texts) {
  Writer writer = begin_attribute(message, name, attribute_strings);
  for (const std::string& text : texts) add_text(writer, field::texts, text);
}
Attribute::Attribute(std::string_view name, const Constant& tensor) {
  begin_attribute(message, name, attribute_tensor).add_message(field::tensor, tensor.message);
}

std::string Graph::make_unique_name(std::string name) {
  while (name.empty() || !names_.insert(name).second) name += '_';
  return name;
}

Tensor Graph::add_input(const std::string& name, DataType type, std::string_view description) {
  const Tensor list(this, make_unique_name(name));
  add_value_info(field::graph_input, list.name, type, description);
  return reshape(list, {-1, 1});
}

void Graph::add_output(const std::string& name, DataType type, std::string_view description,
                       const Tensor& column) {
  const std::string unique_name = make_unique_name(name);
  const Tensor flattened = reshape(column, {-1});
  add_node("Identity", {&flattened.name, 1}, {&unique_name, 1}, {});
  add_value_info(field::graph_output, unique_name, type, description);
}

Tensor Graph::add_constant(const Constant& value) {
  constexpr std::size_t max_shared_size = 64;
  std::string unshared;
  std::string& name =
      value.message.size() <= max_shared_size ? small_constant_names_[value.message] : unshared;
  if (name.empty()) {
    name = make_unique_name('/' + std::to_string(names_.size()));
    std::string message = value.message;
    Writer(message).add_string(field::tensor_name, name);
    Writer(message_).add_message(field::initializer, message);
  }
  return {this, name};
}

Tensor Graph::add_operator(std::string_view name, std::span<const Tensor> arguments,
                           std::span<const Attribute> attributes) {
  const auto names = map_to_vector(arguments, [&](const Tensor& argument) {
    return argument.graph != nullptr ? argument.name
                                     : add_constant(Constant(std::vector{argument.number})).name;
  });
  const Tensor result(this, make_unique_name('/' + std::to_string(names_.size())));
  std::vector results{result.name};
  if (name == "TopK") results.push_back(get_second_output(result).name);
  add_node(name, names, results, attributes);
  return result;
}

void Graph::add_node(std::string_view name, std::span<const std::string> arguments,
                     std::span<const std::string> results, std::span<const Attribute> attributes) {
  Writer graph(message_), node(graph, field::node);
  for (const std::string& argument : arguments) node.add_string(field::argument, argument);
  for (const std::string& result : results) node.add_string(field::result, result);
  add_text(node, field::operation, name);
  for (const Attribute& node_attribute : attributes)
    node.add_message(field::attribute, node_attribute.message);
  if (name == "TreeEnsemble" || name == "LabelEncoder") node.add_string(field::domain, ml_domain);
}

void Graph::add_value_info(int field, const std::string& name, DataType type,
                           std::string_view description) {
  constexpr int tensor_type = 1, element_type = 1, shape_field = 2, dimension = 1, dim_param = 2;
  Writer graph(message_), value(graph, field);
  value.add_string(field::value_name, name);
  add_text(value, field::value_doc_string, description);
  Writer type_proto(value, field::value_type), tensor(type_proto, tensor_type);
  tensor.add_int32(element_type, static_cast<int>(type));
  Writer shape(tensor, shape_field);
  Writer(shape, dimension).add_string(dim_param, "rows");
}

std::string Graph::serialize(std::string_view description,
                             const std::map<std::string, std::string>& metadata) const {
  constexpr int key = 1, value = 2;
  std::string graph = message_, message;
  Writer(graph).add_string(field::graph_name, "thalweg");
  Writer writer(message);
  writer.add_int64(field::ir, ir_version);
  writer.add_string(field::producer, "Thalweg");
  writer.add_string(field::producer_version, THALWEG_VERSION);
  add_text(writer, field::doc_string, description);
  writer.add_message(field::graph, graph);
  for (const auto& [domain, version] :
       {std::pair{"", default_opset_version}, {ml_domain, ml_opset_version}}) {
    Writer opset(writer, field::opset);
    opset.add_string(key, domain);
    opset.add_int64(value, version);
  }
  for (const auto& [name, text] : metadata) {
    Writer pair(writer, field::pair);
    pair.add_string(key, name);
    pair.add_string(value, text);
  }
  return message;
}

}  // namespace thalweg::inference::onnx
