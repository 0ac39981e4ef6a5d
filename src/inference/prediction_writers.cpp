#include "inference/prediction_writers.hpp"

#include <nlohmann/json.hpp>

#include "base/sequence.hpp"
#include "logging/diagnostic_json.hpp"

namespace thalweg::inference {
namespace {

void write_flags(CsvWriter& writer, const std::vector<Flag>& flags) {
  writer.write_text(format_flags(flags));
}

void write_flags(JsonLinesWriter& writer, const std::vector<Flag>& flags) {
  writer.write_array(map_to_vector(flags, &Flag::format));
}

}  // namespace

PredictionColumns::PredictionColumns(std::span<const pipeline::Model> models) {
  for (const pipeline::Model& model : models) {
    has_exceedance_ |= model.postprocessor.interval.has_limit();
    class_names_.append_range(model.class_names);
  }
  class_names_ = get_unique_values(class_names_, std::identity());
}

std::vector<std::string> PredictionColumns::get_headers() const {
  std::vector<std::string> headers{"target", "predicted", "lower", "upper", "flags"};
  if (has_exceedance_) headers.emplace_back("probability:breach");
  for (const std::string& name : class_names_) headers.push_back("probability:" + name);
  return headers;
}

template <class Writer>
void PredictionColumns::write_values(Writer& writer, std::string_view target,
                                     const Prediction& prediction) const {
  writer.write_text(target);
  prediction.is_class() ? writer.write_text(prediction.class_name())
                        : writer.write_number(prediction.predicted);
  writer.write_number(prediction.lower).write_number(prediction.upper);
  write_flags(writer, prediction.flags);
  if (has_exceedance_) writer.write_number(prediction.exceedance_probability);
  for (const std::string& name : class_names_)
    writer.write_number(prediction.get_probability(name));
}

void PredictionColumns::write(CsvWriter& writer, std::string_view target,
                              const Prediction& prediction) const {
  write_values(writer, target, prediction);
}

void PredictionColumns::write(JsonLinesWriter& writer, std::string_view target,
                              const Prediction& prediction) const {
  write_values(writer, target, prediction);
}

// Assigns each member separately, since an initializer list would be built and then copied.
void write_prediction_json(const Prediction& prediction, nlohmann::json& json) {
  json["predicted"] = prediction.is_class() ? nlohmann::json(prediction.class_name())
                                            : nlohmann::json(prediction.predicted);
  json["lower"] = prediction.lower;
  json["upper"] = prediction.upper;
  json["breach"] = prediction.exceedance_probability;
  json["flags"] = map_to_vector(prediction.flags, &Flag::format);
  nlohmann::json& diagnostics = json["diagnostics"] = nlohmann::json::array();
  for (const Flag& flag : prediction.flags)
    diagnostics.push_back(logging::diagnostic_to_json(flag.to_diagnostic()));
  if (!prediction.is_class()) return;
  json["priority"] = prediction.priority;
  for (const std::string& name : prediction.model->class_names)
    json["probabilities"][name] = prediction.get_probability(name);
}

}  // namespace thalweg::inference
