// The command of each registered analysis.
#include <algorithm>
#include <filesystem>
#include <optional>

#include "analyses/registry/registry.hpp"
#include "base/error.hpp"
#include "command.hpp"
#include "platform/files.hpp"
#include "progress_bar.hpp"
#include "usage_errors.hpp"

namespace thalweg::cli {
namespace {

class AnalysisCommand final : public Command {
 public:
  explicit AnalysisCommand(const analyses::AnalysisTraits& traits)
      : traits_(traits), job_(traits.make_job()) {}

  Usage get_usage() const override {
    const analyses::AnalysisTraits::Help& help = traits_.help;
    return {traits_.name,        help.summary,  help.arguments, 1,
            unlimited_arguments, help.examples, help.headings};
  }

  std::string get_help_notes() const override { return traits_.help.notes; }

  std::vector<Option> get_command_options() override {
    std::vector<Option> options{{"out", &output_directory_, traits_.help.output_directory}};
    if (traits_.writes_table) {
      options.insert(options.begin(), make_output_option(table_path_));
    } else {
      options.front().aliases = {"o"};
    }
    options.append_range(job_->get_options());
    return options;
  }

  void set_arguments(std::span<const std::string> arguments) override {
    job_->set_input_paths(arguments);
  }

  void run() override {
    const std::optional<platform::OutputDirectory> directory = open_output_directory();
    require_csv_name(table_path_);
    const analyses::JobOutput output = run_job(directory ? directory->get_path() : "");
    if (!directory || table_path_ != "-")
      platform::write_file(table_path_, output.render_table(), job_->list_input_paths());
    if (directory) directory->write(output.render_files());
    log_messages(output.summary);
    if (directory) log_report_path(directory->get_path() / "report.html");
  }

 private:
  // Returns nullopt if only the table is to be written.
  std::optional<platform::OutputDirectory> open_output_directory() {
    if (output_directory_.empty()) {
      if (traits_.writes_table) return {};
      return job_->open_output_directory(job_->get_default_output_directory());
    }
    if (traits_.writes_table && output_directory_.ends_with(".csv"))
      throw_input_error("--out names a directory. For a file, pass -o {}.", output_directory_);
    return job_->open_output_directory(output_directory_);
  }

  analyses::JobOutput run_job(const std::filesystem::path& output_directory) {
    Progress progress;
    const ProgressBar bar(progress);
    return job_->run(output_directory, progress);
  }

  const analyses::AnalysisTraits& traits_;
  std::unique_ptr<analyses::AnalysisJob> job_;
  std::string table_path_ = "-", output_directory_;
};

}  // namespace

std::vector<std::unique_ptr<Command>> make_analysis_commands() {
  std::vector<std::unique_ptr<Command>> commands;
  for (const analyses::AnalysisTraits& traits : analyses::list_analyses())
    commands.push_back(std::make_unique<AnalysisCommand>(traits));
  std::ranges::sort(commands, {}, [](const auto& command) { return command->get_usage().name; });
  return commands;
}

}  // namespace thalweg::cli
