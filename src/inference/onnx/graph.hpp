// Graph builds an ONNX model, and a Tensor refers to one of its values. Arithmetic on tensors adds
// operators to their graph, and broadcasts as NumPy does. A per-sample value is a column, of shape
// [rows, 1].
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace thalweg::inference::onnx {

// The values are those of TensorProto.DataType in onnx.proto.
enum class DataType { uint8 = 2, int64 = 7, string = 8, boolean = 9, float64 = 11 };

using Integers = std::vector<std::int64_t>;

// Constant and Attribute hold their serialized protocol buffer in `message`.
struct Constant {
  // An empty `shape` gives a 1-D tensor.
  explicit Constant(const std::vector<double>& numbers, const Integers& shape = {});
  explicit Constant(const Integers& integers, const Integers& shape = {});
  explicit Constant(const std::vector<std::uint8_t>& bytes, const Integers& shape = {});
  explicit Constant(const std::vector<std::string>& texts);

  std::string message;
};

struct Attribute {
  Attribute(std::string_view name, std::int64_t integer);
  Attribute(std::string_view name, std::string_view text);
  Attribute(std::string_view name, const Integers& integers);
  Attribute(std::string_view name, const std::vector<std::string>& texts);
  Attribute(std::string_view name, const Constant& tensor);

  std::string message;
};

class Graph;

struct Tensor {
  // A scalar, which is added to the graph of the tensor that it is combined with.
  Tensor(double value = 0) : number(value) {}
  Tensor(Graph* owner_graph, std::string tensor_name)
      : graph(owner_graph), name(std::move(tensor_name)) {}

  Graph* graph = nullptr;
  std::string name;
  double number = 0;
};

class Graph {
 public:
  // Inputs and outputs are columns inside the graph, and 1-D tensors in its interface. "_" is
  // appended to a `name` that is already in use.
  Tensor add_input(const std::string& name, DataType type, std::string_view description);
  void add_output(const std::string& name, DataType type, std::string_view description,
                  const Tensor& column);
  Tensor add_constant(const Constant& value);
  Tensor add_operator(std::string_view name, std::span<const Tensor> arguments,
                      std::span<const Attribute> attributes);
  // Only TopK has a second output.
  static Tensor get_second_output(const Tensor& first) { return {first.graph, first.name + "/2"}; }

  // Returns the bytes of the ONNX file.
  std::string serialize(std::string_view description,
                        const std::map<std::string, std::string>& metadata) const;

 private:
  std::string make_unique_name(std::string name);
  void add_node(std::string_view name, std::span<const std::string> arguments,
                std::span<const std::string> results, std::span<const Attribute> attributes);
  void add_value_info(int field, const std::string& name, DataType type,
                      std::string_view description);

  std::string message_;
  std::set<std::string> names_;
  std::map<std::string, std::string> small_constant_names_;
};

}  // namespace thalweg::inference::onnx
