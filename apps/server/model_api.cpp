// Handlers for a finished study's model: its input schema, predictions and SHAP explanations.
#include "base/error.hpp"
#include "base/sequence.hpp"
#include "inference/csv_output.hpp"
#include "inference/identifiers.hpp"
#include "inference/prediction_writers.hpp"
#include "json.hpp"
#include "prediction_input.hpp"

namespace thalweg::server {
namespace {

Json input_to_json(const features::FeatureEncoder& input) {
  return {{"header", input.header},
          {"name", input.name},
          {"unit", input.unit},
          {"categories", input.is_category ? Json(input.categories) : Json()},
          {"least", input.min_value},
          {"most", input.max_value}};
}

Json model_to_json(const pipeline::Model& model) {
  const ml::ConformalInterval& interval = model.postprocessor.interval;
  Json scores = Json::object();
  for (const ml::Score& score : model.scores) {
    if (score.decision.empty()) scores[score.partition][score.metric] = score.value;
  }
  return {
      {"target", model.target.name},
      {"unit", model.target.unit},
      {"group", model.group},
      {"learner", model.learner},
      {"classes", model.class_names},
      {"class_thresholds", model.class_thresholds},
      {"concern", model.class_names.empty()
                      ? Json()
                      : Json(model.class_names[model.postprocessor.decision_rule.positive_class])},
      {"interval", interval.level},
      {"least_allowed", interval.lower_limit},
      {"most_allowed", interval.upper_limit},
      {"scores", scores}};
}

// Returns the members that identify the row and target of a prediction or an explanation.
Json identifiers_to_json(const table::Table& table, const inference::IdentifierWriter& identifiers,
                         RowIndex row, const std::string& target) {
  Json json;
  json["row"] = table.file_rows[row];
  json["target"] = target;
  for (const auto& [header, column] : identifiers.get_fields())
    json["identifiers"][header] = column->format_cell(row);
  return json;
}

Json explanation_to_json(const inference::ShapBatch& shap_batch, std::size_t output_index,
                         std::size_t position) {
  const inference::ModelInputs& inputs = shap_batch.inputs;
  const ml::Explanation& shap = shap_batch.outputs[output_index];
  Json contributions = Json::array();
  for (std::size_t input_index = 0; input_index < shap.contributions.size(); ++input_index) {
    const features::FeatureEncoder& encoder = inputs.model.features[input_index];
    const table::Column& column = inputs.columns.get_column(encoder);
    const RowIndex row = inputs.rows[position];
    contributions.push_back({{"input", encoder.name},
                             {"unit", encoder.unit},
                             {"value", encoder.is_category || encoder.is_time
                                           ? Json(column.format_cell(row))
                                           : Json(inputs.values[input_index][position])},
                             {"is_censored", column.get_measurement(row).is_censored()},
                             {"shap", shap.contributions[input_index][position]}});
  }
  Json json{{"base", shap.base_value},
            {"contributions", contributions},
            {"bound", shap_batch.get_clamp_offset(position)}};
  if (!inputs.model.class_names.empty()) json["class"] = inputs.model.class_names[output_index];
  return json;
}

bool is_csv_requested(const Request& request) {
  const std::string format = request.query.contains("format") ? request.query.at("format") : "json";
  if (format != "json" && format != "csv") throw_input_error("\"format\" must be json or csv.");
  return format == "csv";
}

Response make_csv_response(inference::CsvOutput output) {
  return {200, std::move(output.csv), "text/csv; charset=utf-8"};
}

Response make_list_response(const char* name, Json items, const inference::ModelRouter& router) {
  Json json;
  json[name] = std::move(items);
  json["notes"] = map_to_vector(map_to_vector(router.notes, strip_upload_paths), format_message);
  return make_json_response(json);
}

}  // namespace

Response describe_model(ServerContext& context, const Request& request) {
  const auto loaded_model = get_loaded_model(context, request);
  const monitor::InputSchema& schema = loaded_model->input_schema;
  return make_json_response({{"inputs", map_to_vector(schema.required_columns, input_to_json)},
                             {"needs_time", schema.uses_times},
                             {"needs_earlier_rows", schema.uses_earlier_rows},
                             {"horizon_seconds", schema.horizon},
                             {"models", map_to_vector(loaded_model->models, model_to_json)}});
}

Response predict(ServerContext& context, const Request& request) {
  const PredictionInput samples(context, request, context.settings.max_rows);
  const table::Table& table = samples.table;
  if (is_csv_requested(request))
    return make_csv_response(inference::predict_table(samples.loaded_model->models, table));
  const inference::ModelRouter router(samples.loaded_model->models, table);
  const std::vector<std::vector<inference::Prediction>> predictions =
      inference::predict_rows(router);
  const inference::IdentifierWriter identifiers(samples.loaded_model->models.front(), table);
  Json items = Json::array();
  for (std::size_t i = 0; i < predictions.size(); ++i) {
    for (RowIndex row = 0; row < table.row_count(); ++row) {
      Json& json =
          items.emplace_back(identifiers_to_json(table, identifiers, row, router.targets[i].name));
      inference::write_prediction_json(predictions[i][row], json);
    }
  }
  return make_list_response("predictions", std::move(items), router);
}

Response explain(ServerContext& context, const Request& request) {
  const PredictionInput samples(context, request, max_explained_rows);
  const table::Table& table = samples.table;
  if (is_csv_requested(request))
    return make_csv_response(inference::explain_table(samples.loaded_model->models, table, false));
  const inference::ModelRouter router(samples.loaded_model->models, table);
  const inference::IdentifierWriter identifiers(samples.loaded_model->models.front(), table);
  const auto shap_results = map_to_vector(router.inputs, [](const inference::ModelInputs& inputs) {
    return inference::ShapBatch(inputs, false);
  });
  Json items = Json::array();
  for (const inference::ModelRouter::TargetRoutes& target : router.targets) {
    for (RowIndex row = 0; row < table.row_count(); ++row) {
      const auto route = target.row_routes[row];
      if (!route || !shap_results[route->model_index].inputs.has_usable_input(route->position))
        continue;
      for (std::size_t i = 0; i < shap_results[route->model_index].outputs.size(); ++i) {
        items.emplace_back(identifiers_to_json(table, identifiers, row, target.name))
            .update(explanation_to_json(shap_results[route->model_index], i, route->position));
      }
    }
  }
  return make_list_response("explanations", std::move(items), router);
}

}  // namespace thalweg::server
