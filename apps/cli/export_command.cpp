#include "base/error.hpp"
#include "command.hpp"
#include "inference/onnx/export.hpp"
#include "pipeline/serialization/model_file.hpp"
#include "platform/files.hpp"
#include "platform/terminal.hpp"
#include "usage_errors.hpp"

namespace thalweg::cli {
namespace {

class ExportCommand final : public Command {
 public:
  Usage get_usage() const override {
    return {"export", "Write a model as ONNX, with its preparation, for other systems.",
            "MODEL",  1,
            1,        {{"For ONNX Runtime", "cod --format onnx -o cod.onnx"}}};
  }

  std::vector<Option> get_command_options() override {
    std::vector<Option> options = inference::get_options(options_);
    options.insert(options.begin(), make_output_option(output_path_));
    return options;
  }

  void run() override {
    if (output_path_ == "-" && platform::is_terminal(stdout))
      throw_input_error("ONNX is not text. Name a file to write, as in -o model.onnx.");
    const std::string path = get_model_path(arguments_);
    platform::write_file(
        output_path_,
        inference::export_model(pipeline::load_models(platform::read_bytes(path), path), options_),
        {&path, 1});
  }

 private:
  inference::ExportOptions options_;
  std::string output_path_ = "-";
};

}  // namespace

std::unique_ptr<Command> make_export_command() { return std::make_unique<ExportCommand>(); }

}  // namespace thalweg::cli
