#pragma once

#include <map>
#include <string>
#include <vector>

#include "analyses/study/result.hpp"

namespace thalweg::study {

struct PageMark {
  double x, y, width;  // Centre and width, in pixels from the page's top left.
  std::string fill;
  // For a chord: interleaved x and y coordinates, relative to the circle's centre.
  std::vector<double> outline;
};

struct PageFigure {
  std::vector<PageMark> marks;  // Points and bars, in drawing order.
  int bands;
  std::string text, name;
};

struct RenderedPage {
  // Console messages, errors, dialogs, requests, clipped or overlapping labels, and a page wider
  // than its window.
  std::vector<std::string> problems;
  // For each selectable model, the last figure of each name, excluding `charts`.
  std::vector<std::map<std::string, PageFigure>> by_model;
  std::vector<PageFigure> charts;  // The figures of the kind "rows".
  double verdict_bottom;           // In pixels from the top.
  std::string text;

  std::vector<PageFigure> find_charts(const std::string& name) const;
};

// Opens the report of `result` in headless Chromium, and returns what was rendered.
RenderedPage open_report(const Result& result, int window_width = 1200);

// Runs the space-separated `steps` of web/test/report_controls.js, and returns their observations,
// with any errors under the key "problems".
std::map<std::string, std::string> run_control_steps(const Result& result,
                                                     const std::string& steps);

}  // namespace thalweg::study
