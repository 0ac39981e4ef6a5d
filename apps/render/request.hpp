// The options that `thalweg figures` passes to the renderer. The renderer's arguments are the
// report directory, the thread count, and then each option's name and value.
#pragma once

#include <string>
#include <vector>

#include "base/names/option.hpp"

namespace thalweg::render {

struct FigureRequest {
  std::vector<std::string> formats, kinds, models, targets;
  std::string width = "one-and-a-half";
  double font_size = 8;
  int dpi = 300;
};

inline std::vector<Option> get_options(FigureRequest& request) {
  return {
      {"format", &request.formats, "svg, png or pdf, or several: svg,pdf. Default: svg."},
      {"width", &request.width,
       "single (90 mm), one-and-a-half (140 mm), double (190 mm), or a number of millimetres."},
      {"font_size", &request.font_size, "Of the labels, in points at that width.", between(5, 24)},
      {"dpi", &request.dpi, "The resolution of png files, in dots per inch.", between(50, 2400)},
      {"kind", &request.kinds, "Only these kinds of figure: taylor,scatter. Default: all."},
      {"model", &request.models, "Draw these learners, or all. Default: the chosen one."},
      {"target", &request.targets, "Only the figures of these targets. Default: all."}};
}

}  // namespace thalweg::render
