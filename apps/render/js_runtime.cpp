#include "js_runtime.hpp"

#include <jsc/jsc.h>

#include "base/error.hpp"
#include "c_pointer.hpp"
#include "fonts.hpp"
#include "platform/resource_limits.hpp"

namespace thalweg::render {

std::string_view render_script();

namespace {

using JsValue = GObjectPtr<JSCValue>;

void throw_if_failed(JSCContext* context) {
  JSCException* exception = jsc_context_get_exception(context);
  if (exception == nullptr) return;
  const char* message = jsc_exception_get_message(exception);
  const std::string error_text = message == nullptr ? "It is not of a known shape." : message;
  jsc_context_clear_exception(context);
  throw JsError(error_text);
}

// `arguments` are pairs of a GType and a value.
JsValue call_js_function(JSCContext* context, const char* name, auto... arguments) {
  const JsValue function = take_ownership(jsc_context_get_value(context, name));
  JsValue result =
      take_ownership(jsc_value_function_call(function.get(), arguments..., G_TYPE_NONE));
  throw_if_failed(context);
  return result;
}

JsValue get_property(const JsValue& object, const char* name) {
  return take_ownership(jsc_value_object_get_property(object.get(), name));
}

std::string get_string_property(const JsValue& object, const char* name) {
  const JsValue value = get_property(object, name);
  if (jsc_value_is_string(value.get()) == 0) throw JsError(std::string("It has no ") + name);
  return take_ownership(jsc_value_to_string(value.get()), g_free).get();
}

double get_number_property(const JsValue& object, const char* name) {
  return jsc_value_to_double(get_property(object, name).get());
}

double measure_text_callback(const char* text, const char* families, double size, gboolean is_bold,
                             void*) {
  return measure_text_width(text, families, size, is_bold != 0);
}

}  // namespace

void configure_js_engine() {
  // JavaScriptCore reserves over 4 GB to align a heap to 4 GB, plus 1 GB for compiled code, and
  // aborts if it cannot. No option reduces the heap reservation.
  constexpr std::size_t gigabyte = std::size_t{1} << 30, min_gigabytes = 6;
  if (const std::size_t limit = platform::get_address_space_limit_bytes();
      limit < min_gigabytes * gigabyte) {
    throw_input_error(
        "Drawing figures reserves {} GB of address space, though it uses little memory, and ulimit "
        "-v allows {:.1f} GB. Raise that to {}, or save the figures from report.html in a browser.",
        min_gigabytes, static_cast<double>(limit) / gigabyte, min_gigabytes * gigabyte / 1024);
  }
  // A run is too short to benefit from the optimising compilers or from concurrent garbage
  // collection.
  jsc_options_set_boolean(JSC_OPTIONS_USE_DFG, FALSE);
  jsc_options_set_boolean(JSC_OPTIONS_USE_FTL, FALSE);
  jsc_options_set_boolean("useConcurrentGC", FALSE);
  jsc_options_set_uint("numberOfGCMarkers", 1);
}

JsRuntime::JsRuntime(const std::string& figure_data) : context_(take_ownership(jsc_context_new())) {
  JSCContext* context = context_.get();
  const JsValue measure_function = take_ownership(jsc_value_new_function(
      context, nullptr, G_CALLBACK(measure_text_callback), nullptr, nullptr, G_TYPE_DOUBLE, 4,
      G_TYPE_STRING, G_TYPE_STRING, G_TYPE_DOUBLE, G_TYPE_BOOLEAN));
  jsc_context_set_value(context, "measureText", measure_function.get());
  take_ownership(jsc_context_evaluate(context, render_script().data(), render_script().size()));
  if (JSCException* exception = jsc_context_get_exception(context))
    throw std::logic_error(take_ownership(jsc_exception_to_string(exception), g_free).get());
  call_js_function(context, "openReport", G_TYPE_STRING, figure_data.c_str());
}

std::vector<FigureInfo> JsRuntime::list_figures() const {
  const JsValue list = call_js_function(context_.get(), "listFigures");
  std::vector<FigureInfo> figures(static_cast<std::size_t>(get_number_property(list, "length")));
  for (std::size_t i = 0; i < figures.size(); ++i) {
    const JsValue item = take_ownership(jsc_value_object_get_property_at_index(list.get(), i));
    figures[i] = {.index = i,
                  .file_stem = get_string_property(item, "file"),
                  .kind = get_string_property(item, "kind"),
                  .name = get_string_property(item, "name"),
                  .number = get_string_property(item, "number"),
                  .caption = get_string_property(item, "caption"),
                  .target = get_string_property(item, "target"),
                  .unit = get_string_property(item, "unit"),
                  .subject = get_string_property(item, "subject"),
                  .model = get_string_property(item, "model"),
                  .label = get_string_property(item, "label"),
                  .is_chosen = get_number_property(item, "isChosen") != 0};
  }
  return figures;
}

SvgPage JsRuntime::draw_figure(const FigureInfo& figure, double width_mm, double font_size) const {
  call_js_function(context_.get(), "drawFigure", G_TYPE_DOUBLE, static_cast<double>(figure.index),
                   G_TYPE_DOUBLE, width_mm, G_TYPE_DOUBLE, font_size);
  const JsValue page = call_js_function(context_.get(), "takePage");
  return {get_string_property(page, "svg"), width_mm, get_number_property(page, "height"),
          get_number_property(page, "points")};
}

}  // namespace thalweg::render
