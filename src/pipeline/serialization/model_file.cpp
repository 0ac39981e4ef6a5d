#include "pipeline/serialization/model_file.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "pipeline/serialization/migration.hpp"
#include "pipeline/serialization/model_validation.hpp"
#include "pipeline/serialization/tree_serialization.hpp"
#include "platform/files.hpp"

namespace thalweg::pipeline {
namespace {

using model_file::current_format;
using model_file::Json;

constexpr std::string_view signature = "thalweg-model";
const std::vector<std::string> aggregation_names{"sum",    "mean",       "weighted_median",
                                                 "normal", "log_normal", "weighted_mean"};

model_file::Json serialize_to_json(const ml::Ensemble& ensemble, std::string& tree_bytes) {
  model_file::Json json{
      {"combine", aggregation_names.at(static_cast<std::size_t>(ensemble.aggregation))},
      {"votes", ensemble.tree_weights}};
  for (const ml::TreeGroup& group : ensemble.groups) {
    json["sums"].push_back({{"base", group.base_scores}, {"trees", group.trees.size()}});
    for (const ml::Tree& tree : group.trees) write_tree(tree, tree_bytes);
  }
  return json;
}

// Stores each predictor type in `json` under its own key.
struct PredictorWriter {
  model_file::Json& json;
  std::string& tree_bytes;

  void operator()(const ml::Ensemble& ensemble) const {
    json["ensemble"] = serialize_to_json(ensemble, tree_bytes);
  }
  void operator()(const ml::LinearModel& linear) const { json["linear"] = linear; }
  void operator()(const ml::KernelModel& kernel) const { json["kernel"] = kernel; }
  void operator()(const ml::Blend& blend) const {
    json["blend"] = map_to_vector(blend.members, [&](const ml::Blend::Member& member) {
      model_file::Json stored = member;
      if (member.has_trees()) PredictorWriter{stored, tree_bytes}(member.trees);
      return stored;
    });
  }
};

model_file::Json serialize_to_json(const Model& model, std::string& tree_bytes) {
  model_file::Json json = model;
  model.predictor.visit(PredictorWriter{json, tree_bytes});
  json["dated_model"] =
      model.dated_model ? serialize_to_json(*model.dated_model, tree_bytes) : model_file::Json();
  return json;
}

ml::Ensemble deserialize_ensemble(const model_file::Json& json, std::string_view& tree_bytes,
                                  const Model& model) {
  const auto aggregation =
      std::ranges::find(aggregation_names, json.at("combine").get<std::string>());
  ml::Ensemble ensemble{
      static_cast<ml::Ensemble::Aggregation>(aggregation - aggregation_names.begin()),
      model.class_names.size()};
  json.at("votes").get_to(ensemble.tree_weights);
  for (const model_file::Json& stored : json.at("sums")) {
    ml::TreeGroup& group =
        ensemble.groups.emplace_back(ml::TreeGroup{stored.at("base").get<std::vector<double>>()});
    while (group.trees.size() < stored.at("trees").get<std::size_t>())
      group.trees.push_back(read_tree(tree_bytes, model.features.size()));
  }
  return ensemble;
}

Model deserialize_model(const model_file::Json& json, std::string_view& tree_bytes) {
  Model model = json;
  if (json.contains("linear")) {
    model.predictor = json["linear"].get<ml::LinearModel>();
  } else if (json.contains("blend")) {
    model.predictor = ml::Blend{map_to_vector(json["blend"], [&](const model_file::Json& stored) {
      ml::Blend::Member member = stored;
      if (stored.contains("ensemble"))
        member.trees = deserialize_ensemble(stored["ensemble"], tree_bytes, model);
      return member;
    })};
  } else if (json.contains("kernel")) {
    model.predictor = json["kernel"].get<ml::KernelModel>();
  } else {
    model.predictor = deserialize_ensemble(json.at("ensemble"), tree_bytes, model);
  }
  return model;
}

Model load_model(model_file::Json json, int format, std::string_view& tree_bytes) {
  model_file::migrate_model(json, format);
  Model model = deserialize_model(json, tree_bytes);
  if (const model_file::Json& dated = json.at("dated_model"); !dated.is_null())
    model.dated_model = std::make_shared<Model>(deserialize_model(dated, tree_bytes));
  if (const auto key = find_invalid_key(model))
    throw std::out_of_range(fmt::format("\"{}\" is inconsistent with the other keys", *key));
  return model;
}

std::string_view consume_line(std::string_view& bytes) {
  const std::string_view line = bytes.substr(0, bytes.find('\n'));
  bytes.remove_prefix(std::min(line.size() + 1, bytes.size()));
  return line;
}

}  // namespace

std::string save_models(std::span<const Model> models) {
  std::string tree_bytes;
  const model_file::Json json{{"made_by", "Thalweg " THALWEG_VERSION},
                              {"models", map_to_vector(models, [&](const Model& model) {
                                 return serialize_to_json(model, tree_bytes);
                               })}};
  const std::string body =
      json.dump(-1, ' ', false, model_file::Json::error_handler_t::replace) + '\n' + tree_bytes;
  return fmt::format("{} {} {}\n", signature, model_file::current_format,
                     platform::compute_checksum(body)) +
         body;
}

std::vector<Model> load_models(std::string_view bytes, std::string_view source) {
  const std::vector<std::string> header = split(consume_line(bytes).substr(0, 100), ' ');
  if (header.empty() || header[0] != signature) {
    throw_input_error("{} is not a Thalweg model. Give the model.thalweg in a study's directory.",
                      source);
  }
  const double format = header.size() > 1 ? parse_number(header[1]).value_or(0) : 0;
  if (format > model_file::current_format) {
    throw_input_error("{} is in model format {}, and this Thalweg reads up to {}. Upgrade Thalweg.",
                      source, header[1], model_file::current_format);
  }
  try {
    if (header.size() != 3 || format < 1 || format != std::floor(format) ||
        header[2] != platform::compute_checksum(bytes)) {
      throw std::out_of_range("its checksum does not match");
    }
    model_file::Json json = model_file::Json::parse(consume_line(bytes));
    std::vector<Model> models;
    for (model_file::Json& model : json.at("models"))
      models.push_back(load_model(std::move(model), static_cast<int>(format), bytes));
    if (models.empty()) throw std::out_of_range("\"models\" is empty");
    if (!bytes.empty())
      throw std::out_of_range(fmt::format("{} bytes follow the last tree", bytes.size()));
    return models;
  } catch (const std::exception& error) {
    throw_input_error("{} is damaged: {}. Restore the file, or rerun its study.toml.", source,
                      error.what());
  }
}

}  // namespace thalweg::pipeline
