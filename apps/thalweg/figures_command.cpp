#include <tbb/task_arena.h>

#include <filesystem>

#include "app_commands.hpp"
#include "base/error.hpp"
#include "platform/process.hpp"
#include "render/request.hpp"

namespace thalweg::cli {
namespace {

// Replaces this process, so that its signals and resource limits apply to the renderer.
[[noreturn]] void exec_renderer(std::vector<std::string> arguments) {
  const std::string program = std::filesystem::read_symlink(platform::current_executable)
                                  .replace_filename("thalweg-render");
  arguments.insert(arguments.begin(), program);
  const std::error_code error = platform::replace_process(std::move(arguments));
  throw std::runtime_error(fmt::format(
      "Figures are drawn by {}, which cannot be started: {}. Build it with ./run build, and keep "
      "it beside thalweg.",
      program, error.message()));
}

class FiguresCommand final : public Command {
 public:
  Usage get_usage() const override {
    return {"figures",
            "Write a report's figures as files, into DIR/figures.",
            "DIR",
            1,
            1,
            {{"Every figure, for one column of a journal", "cod --format pdf --width single"},
             {"Two of them, for slides", "cod --kind taylor,scatter --format png --dpi 150"}}};
  }

  std::vector<Option> get_command_options() override { return render::get_options(request_); }

  void run() override {
    std::filesystem::path report_directory = arguments_.front();
    if (report_directory.filename() == "report.html") report_directory.replace_filename(".");
    std::vector<std::string> renderer_args{report_directory,
                                           std::to_string(tbb::this_task_arena::max_concurrency())};
    for (const Option& option : get_command_options()) {
      const auto values = option.is_list() ? *std::get<std::vector<std::string>*>(option.field)
                                           : std::vector{option.format_value()};
      for (const std::string& value : values)
        renderer_args.insert(renderer_args.end(), {std::string(option.name), value});
    }
    exec_renderer(std::move(renderer_args));
  }

 private:
  render::FigureRequest request_;
};

}  // namespace

std::unique_ptr<Command> make_figures_command() { return std::make_unique<FiguresCommand>(); }

}  // namespace thalweg::cli
