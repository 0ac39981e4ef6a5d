// The inspect and tidy commands, which show how a table is parsed.
#include "command.hpp"
#include "io/describe.hpp"
#include "io/read.hpp"
#include "platform/files.hpp"
#include "usage_errors.hpp"

namespace thalweg::cli {
namespace {

class InspectCommand final : public Command {
 public:
  Usage get_usage() const override {
    return {
        "inspect",
        "Show how each column is read, and what looks wrong.",
        "FILE...",
        1,
        unlimited_arguments,
        {{"See how a file is read", "river.csv"},
         {"The same for a program, where n/m means no value", "river.csv --missing n/m --json"}}};
  }

  std::vector<Option> get_command_options() override {
    std::vector<Option> options = io::get_options(read_options_);
    options.insert(options.begin(), {"json", &writes_json_, "Write JSON, for programs."});
    return options;
  }

  void run() override {
    const table::Table table = io::read_table(arguments_, read_options_);
    platform::write_file("-",
                         writes_json_ ? io::describe_as_json(table) : io::describe_as_text(table));
  }

 private:
  io::ReadOptions read_options_;
  bool writes_json_ = false;
};

class TidyCommand final : public Command {
 public:
  Usage get_usage() const override {
    return {"tidy",
            "Write one row a sample and one column a parameter.",
            "FILE...",
            1,
            unlimited_arguments,
            {{"Turn an agency's export into a plain table", "export.csv -o clean.csv"},
             {"Stack two files", "2019.csv 2020.csv -o both.csv"}}};
  }

  std::vector<Option> get_command_options() override {
    std::vector<Option> options = io::get_options(read_options_);
    options.insert(options.begin(), make_output_option(output_path_));
    return options;
  }

  void run() override {
    require_csv_name(output_path_);
    const table::Table table = io::read_table(arguments_, read_options_);
    platform::write_file(output_path_, io::format_tidy_csv(table), arguments_);
    log_messages(table.notes);
  }

 private:
  io::ReadOptions read_options_;
  std::string output_path_ = "-";
};

}  // namespace

std::unique_ptr<Command> make_inspect_command() { return std::make_unique<InspectCommand>(); }
std::unique_ptr<Command> make_tidy_command() { return std::make_unique<TidyCommand>(); }

}  // namespace thalweg::cli
