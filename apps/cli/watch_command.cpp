#include <algorithm>

#include "command.hpp"
#include "monitor/watch.hpp"
#include "pipeline/serialization/model_file.hpp"
#include "platform/files.hpp"
#include "platform/termination.hpp"
#include "usage_errors.hpp"

namespace thalweg::cli {
namespace {

// Replaces control characters in the arguments of `message`, so that a feed cannot inject terminal
// escape sequences.
void log_sanitized(Diagnostic message) {
  for (auto& [name, text] : message.arguments)
    std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' '; }, ' ');
  log_messages({&message, 1});
}

class WatchCommand final : public Command {
 public:
  Usage get_usage() const override {
    return {"watch",
            "Estimate each row of a live feed or a growing file as it arrives.",
            "MODEL [FILE]",
            1,
            2,
            {{"Follow a logger's file, and score the model as lab results come",
              "cod logger.csv --lab results.csv"},
             {"Read CSV or JSON lines from standard input", "cod < new.csv"}},
            {{"date_order", "Reading the feed"}}};
  }

  std::vector<Option> get_command_options() override { return monitor::get_options(options_); }

  void run() override {
    if (arguments_.size() == 2) options_.feed = arguments_[1];
    const std::string model_path = get_model_path(arguments_);
    const std::vector<pipeline::Model> models =
        pipeline::load_models(platform::read_bytes(model_path), model_path);
    platform::catch_termination_signals();
    monitor::watch(models, options_,
                   {.write = [](const std::string& lines) { platform::write_file("-", lines); },
                    .log_message = log_sanitized,
                    .should_continue = [] { return !platform::was_termination_requested(); }});
  }

 private:
  monitor::WatchOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_watch_command() { return std::make_unique<WatchCommand>(); }

}  // namespace thalweg::cli
