#include <cstdio>
#include <cstdlib>
#include <span>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "figures.hpp"
#include "js_runtime.hpp"
#include "logging/log.hpp"

namespace thalweg::render {
namespace {

void run_renderer(std::span<char*> args) {
  if (args.size() < 3 || args.size() % 2 == 0)
    throw_input_error("thalweg-render is started by thalweg figures. See thalweg figures --help.");
  FigureRequest request;
  const std::vector<Option> options = get_options(request);
  for (std::size_t i = 3; i < args.size(); i += 2)
    find_option(options, args[i], "thalweg figures").set(args[i + 1], args[i]);
  configure_js_engine();
  run_with_thread_limit(std::stoi(args[2]), [&] { write_figures(args[1], request); });
}

}  // namespace
}  // namespace thalweg::render

int main(int argc, char** argv) {
  // A report's timestamps are in the data's local time, so the host's time zone must not shift
  // them.
  setenv("TZ", "UTC", 1);
  int status = 0;
  try {
    thalweg::render::run_renderer({argv, argv + argc});
  } catch (const std::exception& error) {
    thalweg::logging::log_error(thalweg::logging::get_diagnostic(error));
    status = dynamic_cast<const thalweg::InputError*>(&error) != nullptr ? 2 : 1;
  }
  // Skip destructors: tearing down the JavaScript runtimes takes as long as rendering a figure.
  std::fflush(nullptr);
  std::quick_exit(status);
}
