#include <tbb/task_arena.h>

#include "app_commands.hpp"
#include "server/settings.hpp"

namespace thalweg::cli {
namespace {

class ServeCommand final : public Command {
 public:
  Usage get_usage() const override {
    return {"serve",
            "Open the web app, and its HTTP API.",
            "",
            0,
            0,
            {{"Work in a browser, and keep the studies in this directory", "--workspace studies"},
             {"Only the API, for programs on this computer", "--no-browser --port 9000"}}};
  }

  std::vector<Option> get_command_options() override { return server::get_options(settings_); }

  void run() override {
    settings_.thread_count = tbb::this_task_arena::max_concurrency();
    server::serve(settings_);
  }

 private:
  server::Settings settings_;
};

}  // namespace

std::unique_ptr<Command> make_serve_command() { return std::make_unique<ServeCommand>(); }

}  // namespace thalweg::cli
