#include <fmt/core.h>

#include "base/names/label.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "features/preprocess/formula.hpp"
#include "inference/onnx/stages.hpp"

namespace thalweg::inference::onnx {
namespace {

std::string describe_input(const features::FeatureEncoder& input) {
  if (input.is_category)
    return fmt::format("One of: {}. Any other text is a gap.", join(input.categories, "; "));
  if (input.is_time) return "Seconds since 1970-01-01, on the record's own clock. NaN is a gap.";
  return fmt::format(
      "{}{}. Trained on {} to {}. NaN is a gap. Give half the limit for a non-detect{}.",
      input.name, input.unit.empty() ? "" : " in " + input.unit, input.min_value, input.max_value,
      std::isnan(input.default_substitute)
          ? ""
          : fmt::format(", or {} without one", input.default_substitute));
}

// ONNX has no case folding, so each label is matched in its training spelling and in lower case.
Tensor encode_category(const features::FeatureEncoder& input, const Tensor& names) {
  std::map<std::string, std::int64_t> index_by_label{{"", -1}};
  for (const std::int64_t i : make_indices(input.categories.size()))
    index_by_label[input.categories[i]] = index_by_label[normalize_label(input.categories[i])] =
        index_by_label[normalize_name(input.categories[i])] = i;
  const Tensor index = op(
      "LabelEncoder", {names},
      {{"keys_strings", map_to_vector(index_by_label, [](const auto& pair) { return pair.first; })},
       {"values_int64s",
        map_to_vector(index_by_label, [](const auto& pair) { return pair.second; })},
       {"default_int64", -1}});
  const Tensor number = cast(index, DataType::float64);
  return where(number < 0, missing_value, number);
}

// Returns the category index for each season code from 0 to 3, followed by that for NaN.
std::vector<double> encode_seasons(features::FeatureEncoder input) {
  input.formula = "x0";
  input.sources = {{}};
  table::Column column{.sources = {{.values = {0, 1, 2, 3, missing_value}}}};
  features::compute_derived_column(column, input);
  return input.encode(column, make_indices(column.values.size()));
}

class InputEncoder {
 public:
  explicit InputEncoder(Graph& graph) : graph_(graph) {}

  Tensor encode(const features::FeatureEncoder& input) {
    if (input.formula.empty())
      return input.is_category ? encode_category(input, get_raw_input(input))
                               : get_raw_input(input);
    const Tensor value = compute_formula(
        input, map_to_vector(input.sources, [&](const features::FeatureEncoder& source) {
          return get_raw_input(source);
        }));
    return input.is_category ? gather_by_category(encode_seasons(input), value) : value;
  }

 private:
  Tensor get_raw_input(const features::FeatureEncoder& input) {
    if (!by_header_.contains(input.header)) {
      by_header_[input.header] =
          graph_.add_input(input.header, input.is_category ? DataType::string : DataType::float64,
                           describe_input(input));
    }
    return by_header_[input.header];
  }

  Graph& graph_;
  std::map<std::string, Tensor> by_header_;
};

}  // namespace

std::vector<Tensor> encode_inputs(Graph& graph, std::span<const features::FeatureEncoder> inputs) {
  InputEncoder encoder(graph);
  return map_to_vector(
      inputs, [&](const features::FeatureEncoder& input) { return encoder.encode(input); });
}

}  // namespace thalweg::inference::onnx
