// Resolves a FigureRequest into formats, a width and figures. Each function throws InputError for
// an invalid value.
#pragma once

#include "js_runtime.hpp"
#include "request.hpp"

namespace thalweg::render {

inline const std::vector<std::string> supported_formats{"svg", "png", "pdf"};

std::vector<std::string> parse_formats(const FigureRequest& request);
double parse_width_mm(const FigureRequest& request);
std::vector<FigureInfo> select_figures(const FigureRequest& request,
                                       std::vector<FigureInfo> figures);

}  // namespace thalweg::render
