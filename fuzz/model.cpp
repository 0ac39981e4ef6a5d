// Input: a model file without its first line, which is added with a valid checksum. A model that
// loads is then used to predict, explain and export.
#include <nlohmann/json.hpp>
#include <random>

#include "harness.hpp"
#include "inference/csv_output.hpp"
#include "inference/onnx/export.hpp"
#include "inference/sample_files.hpp"
#include "monitor/input_schema.hpp"
#include "pipeline/serialization/model_file.hpp"
#include "platform/files.hpp"

extern "C" std::size_t LLVMFuzzerMutate(char* bytes, std::size_t size, std::size_t max_size);

namespace thalweg::fuzz {
namespace {

using nlohmann::json;

void mutate(json& value, std::minstd_rand& random) {
  static const json edge_case_values = json::parse(
      R"([null, true, false, 0, 1, 2, -1, 0.5, 1e-320, 1e308, -1e308, 65536, 4294967296, "", []])");
  if (value.is_structured() && !value.empty() && (value.is_object() || random() % 4 != 0))
    return mutate(*std::next(value.begin(), random() % value.size()), random);
  if (value.is_array() && !value.empty() && random() % 4 != 0) {
    const std::size_t index = random() % value.size();
    return random() % 2 == 0 ? value.erase(index) : value.push_back(json(value[index]));
  }
  if (!value.is_string()) {
    value = edge_case_values[random() % edge_case_values.size()];
    return;
  }
  auto& text = value.get_ref<std::string&>();
  const std::size_t size = text.size();
  text.resize(size + 32);
  text.resize(LLVMFuzzerMutate(text.data(), size, text.size()));
}

}  // namespace

void fuzz_input(std::string_view bytes) {
  static const std::string first_line = [] {
    const std::string valid_file = pipeline::save_models({});
    return valid_file.substr(0, valid_file.find('\n') - platform::compute_checksum("").size());
  }();
  const auto models = pipeline::load_models(
      first_line + platform::compute_checksum(bytes) + '\n' + std::string(bytes), "it");
  const table::Table table =
      inference::read_samples(models, std::vector<std::string>{"../studies/new.csv"}, {});
  monitor::InputSchema::from_models(models);
  inference::predict_table(models, table);
  inference::explain_table(models, table, bytes.size() % 2 == 0);
  inference::export_model(models, {});
}

}  // namespace thalweg::fuzz

// Byte-level mutations rarely give valid JSON, so most mutations change one JSON value instead.
extern "C" std::size_t LLVMFuzzerCustomMutator(char* bytes, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  std::minstd_rand random(seed);
  const std::string_view input(bytes, size), line = input.substr(0, input.find('\n'));
  const std::size_t trees_offset = std::min(line.size() + 1, size), strategy = random() % 8;
  if (strategy < 2 && trees_offset < size)
    return trees_offset +
           LLVMFuzzerMutate(bytes + trees_offset, size - trees_offset, max_size - trees_offset);
  auto value = nlohmann::json::parse(line, nullptr, false);
  if (strategy == 2 || !value.contains("models")) return LLVMFuzzerMutate(bytes, size, max_size);
  thalweg::fuzz::mutate(value["models"], random);
  const std::string mutated = value.dump(-1, ' ', false, nlohmann::json::error_handler_t::ignore) +
                              std::string(input.substr(line.size()));
  return mutated.copy(bytes, max_size);
}
