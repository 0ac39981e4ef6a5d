// The predict and explain commands, which apply a saved model to new samples.
#include "command.hpp"
#include "inference/csv_output.hpp"
#include "inference/sample_files.hpp"
#include "pipeline/serialization/model_file.hpp"
#include "platform/files.hpp"
#include "usage_errors.hpp"

namespace thalweg::cli {
namespace {

class ModelCommand : public Command {
 public:
  std::vector<Option> get_command_options() override {
    std::vector<Option> options = inference::get_options(sample_options_);
    options.insert(options.begin(), make_output_option(output_path_));
    return options;
  }

  void run() override {
    require_csv_name(output_path_);
    const std::string path = get_model_path(arguments_);
    arguments_.front() = path;
    const std::vector<pipeline::Model> models =
        pipeline::load_models(platform::read_bytes(path), path);
    const inference::CsvOutput output = apply_models(
        models, inference::read_samples(models, std::span(arguments_).subspan(1), sample_options_));
    arguments_.append_range(sample_options_.join);
    platform::write_file(output_path_, output.csv, arguments_);
    log_messages(output.notes);
  }

 private:
  virtual inference::CsvOutput apply_models(std::span<const pipeline::Model> models,
                                            const table::Table& table) const = 0;

  inference::SampleOptions sample_options_;
  std::string output_path_ = "-";
};

class PredictCommand final : public ModelCommand {
  Usage get_usage() const override {
    return {"predict",
            "Estimate new samples, with intervals or probabilities, and flags.",
            "MODEL FILE...",
            2,
            unlimited_arguments,
            {{"Use the study in the directory cod", "cod new.csv -o estimates.csv"},
             {"Rank wells for testing, by the column priority",
              "arsenic/model.thalweg untested.csv -o ranking.csv"}}};
  }

  inference::CsvOutput apply_models(std::span<const pipeline::Model> models,
                                    const table::Table& table) const override {
    return inference::predict_table(models, table);
  }
};

class ExplainCommand final : public ModelCommand {
  Usage get_usage() const override {
    return {"explain",           "Give each input's share (SHAP) of each estimate.",
            "MODEL FILE...",     2,
            unlimited_arguments, {{"Why each estimate is what it is", "cod new.csv -o shap.csv"}}};
  }

  std::vector<Option> get_command_options() override {
    std::vector<Option> options = ModelCommand::get_command_options();
    options.insert(options.begin() + 1,
                   {"interactions", &with_interactions_,
                    "Divide each input's share among its pairs with every input."});
    return options;
  }

  inference::CsvOutput apply_models(std::span<const pipeline::Model> models,
                                    const table::Table& table) const override {
    return inference::explain_table(models, table, with_interactions_);
  }

  bool with_interactions_ = false;
};

}  // namespace

std::unique_ptr<Command> make_predict_command() { return std::make_unique<PredictCommand>(); }
std::unique_ptr<Command> make_explain_command() { return std::make_unique<ExplainCommand>(); }

}  // namespace thalweg::cli
