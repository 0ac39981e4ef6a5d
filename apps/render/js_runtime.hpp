// Runs web/src/render.ts in an embedded JavaScript engine with no file or network access. The
// script receives only the report's figure data, which it parses as JSON.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

using JSCContext = struct _JSCContext;  // NOLINT(bugprone-reserved-identifier)

namespace thalweg::render {

struct FigureInfo {
  std::size_t index;
  std::string file_stem;  // The file name without its extension.
  std::string kind, name, number, caption;
  std::string target, unit, subject;  // Empty if the figure is not specific to a target.
  std::string model, label;           // Empty if the figure is not specific to a model.
  bool is_chosen;
};

struct SvgPage {
  std::string svg;
  double width_mm, height_mm;
  double font_size;  // Of the labels, in points.
};

// The script failed to parse or render the figure data.
class JsError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Call once, before constructing any JsRuntime. Throws InputError if the address space limit is so
// low that the engine would abort.
void configure_js_engine();

// Not thread-safe: use one instance per thread.
class JsRuntime {
 public:
  explicit JsRuntime(const std::string& figure_data);

  std::vector<FigureInfo> list_figures() const;
  SvgPage draw_figure(const FigureInfo& figure, double width_mm, double font_size) const;

 private:
  std::unique_ptr<JSCContext, void (*)(void*)> context_;
};

}  // namespace thalweg::render
