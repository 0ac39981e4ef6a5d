#include "analyses/study/report/browser.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <memory>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "analyses/study/report/result_fixture.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "platform/files.hpp"

namespace thalweg::study {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PageMark, x, y, width, fill, outline)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PageFigure, marks, bands, text, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RenderedPage, problems, by_model, charts, verdict_bottom, text)

namespace {

// Runs web/test/visit_reports.js, and reads its responses from a named pipe.
class Browser {
 public:
  Browser() {
    mkfifo(pipe_.c_str(), S_IRUSR | S_IWUSR);
    const std::string command =
        fmt::format("node '{}/web/test/visit_reports.js' > {}", THALWEG_SOURCE_DIR, pipe_);
    // NOLINTNEXTLINE(bugprone-command-processor): every word of the command is the test's own.
    requests_.reset(popen(command.c_str(), "w"));
    responses_.open(pipe_);
    unlink(pipe_.c_str());
  }

  nlohmann::json send_request(const nlohmann::json& request) {
    fmt::print(requests_.get(), "{}\n", request.dump());
    std::fflush(requests_.get());
    std::string line;
    if (!std::getline(responses_, line)) throw std::runtime_error("the browser has stopped");
    nlohmann::json response = nlohmann::json::parse(line);
    if (response.contains("error")) throw std::runtime_error(response["error"].dump());
    return response;
  }

 private:
  std::string pipe_ = fmt::format("browser.{}", getpid());
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> requests_{nullptr, pclose};
  std::ifstream responses_;
};

nlohmann::json load_report_in_browser(const Result& result, nlohmann::json request) {
  static Browser browser;
  // The file stays in the working directory, for debugging a failed test.
  const std::string name = testing::UnitTest::GetInstance()->current_test_info()->name();
  platform::write_file(name + ".html", render_output_file(result, "report.html"));
  request["path"] = name + ".html";
  return browser.send_request(request);
}

}  // namespace

std::vector<PageFigure> RenderedPage::find_charts(const std::string& name) const {
  return filter_to_vector(charts, [&](const PageFigure& chart) { return chart.name == name; });
}

RenderedPage open_report(const Result& result, int window_width) {
  return load_report_in_browser(result, {{"width", window_width}});
}

std::map<std::string, std::string> run_control_steps(const Result& result,
                                                     const std::string& steps) {
  return load_report_in_browser(result, {{"width", 1200}, {"steps", split(steps, ' ')}});
}

}  // namespace thalweg::study
