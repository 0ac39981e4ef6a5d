#include "analyses/study/run/analysis_serialization.hpp"

#include <ranges>
#include <stdexcept>
#include <type_traits>

#include "base/fields.hpp"
#include "pipeline/serialization/model_file.hpp"

namespace thalweg::study {
namespace {

template <class Value>
concept Scalar = std::is_arithmetic_v<Value> || std::is_enum_v<Value>;

template <class Value>
concept Optional = requires(Value value) { value.has_value(); };

template <class Value>
concept Map = requires { typename Value::mapped_type; };

template <class Value>
void write_binary(const Value& value, std::string& bytes) {
  if constexpr (Scalar<Value>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (Optional<Value>) {
    write_binary(value.has_value(), bytes);
    if (value) write_binary(*value, bytes);
  } else if constexpr (Map<Value>) {
    write_binary(value.size(), bytes);
    for (const auto& [key, item] : value) {
      write_binary(key, bytes);
      write_binary(item, bytes);
    }
  } else if constexpr (std::ranges::range<Value>) {
    write_binary(value.size(), bytes);
    for (const auto& item : value) write_binary(item, bytes);
  } else {
    std::apply([&](const auto&... fields) { (write_binary(fields, bytes), ...); },
               tie_fields(value));
  }
}

void require_valid_encoding(bool is_valid) {
  if (!is_valid) throw std::out_of_range("A part of the study is not of this version of Thalweg.");
}

template <class Value>
Value read_binary(std::string_view& bytes) {
  Value value{};
  if constexpr (Scalar<Value>) {
    require_valid_encoding(bytes.size() >= sizeof value);
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&value), sizeof value));
  } else if constexpr (Optional<Value>) {
    if (read_binary<bool>(bytes)) value = read_binary<typename Value::value_type>(bytes);
  } else if constexpr (Map<Value>) {
    for (auto count = read_binary<std::size_t>(bytes); count > 0; --count) {
      auto key = read_binary<typename Value::key_type>(bytes);
      value.emplace(std::move(key), read_binary<typename Value::mapped_type>(bytes));
    }
  } else if constexpr (std::ranges::range<Value>) {
    const auto count = read_binary<std::size_t>(bytes);
    require_valid_encoding(count <= bytes.size());
    value.reserve(count);
    while (value.size() < count) value.push_back(read_binary<typename Value::value_type>(bytes));
  } else {
    std::apply(
        [&]<class... Fields>(Fields&... fields) { ((fields = read_binary<Fields>(bytes)), ...); },
        tie_fields(value));
  }
  return value;
}

}  // namespace

std::string serialize_analysis(const AnalysisOutput& output) {
  const auto& [analysis, model] = output;
  std::string bytes;
  write_binary(analysis, bytes);
  return model ? bytes + pipeline::save_models({&*model, 1}) : bytes;
}

AnalysisOutput deserialize_analysis(std::string_view bytes) {
  AnalysisOutput output{read_binary<Analysis>(bytes)};
  if (!bytes.empty())
    output.model = std::move(pipeline::load_models(bytes, "A part of the study").front());
  return output;
}

}  // namespace thalweg::study
