#include "fonts.hpp"

#include <fmt/core.h>
#include <pango/pangocairo.h>

#include <mutex>
#include <unordered_map>

#include "c_pointer.hpp"

namespace thalweg::render {
namespace {

// Text is measured at this font size without hinting, and the width is then scaled.
constexpr double reference_font_pixels = 100;

std::mutex missing_glyph_mutex;
std::string missing_glyph_text;

GObjectPtr<PangoLayout> make_layout() {
  const auto context =
      take_ownership(pango_font_map_create_context(pango_cairo_font_map_get_default()));
  const auto options = take_ownership(cairo_font_options_create(), cairo_font_options_destroy);
  cairo_font_options_set_hint_metrics(options.get(), CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_NONE);
  pango_cairo_context_set_font_options(context.get(), options.get());
  pango_context_set_round_glyph_positions(context.get(), FALSE);
  return take_ownership(pango_layout_new(context.get()));
}

double measure_reference_width(const char* text, const char* families, bool is_bold) {
  thread_local const GObjectPtr<PangoLayout> layout = make_layout();
  const auto font = take_ownership(pango_font_description_new(), pango_font_description_free);
  pango_font_description_set_family(font.get(), families);
  pango_font_description_set_weight(font.get(), is_bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  pango_font_description_set_absolute_size(font.get(), reference_font_pixels * PANGO_SCALE);
  pango_layout_set_font_description(layout.get(), font.get());
  pango_layout_set_text(layout.get(), text, -1);
  if (pango_layout_get_unknown_glyphs_count(layout.get()) > 0) {
    const std::scoped_lock lock(missing_glyph_mutex);
    if (missing_glyph_text.empty() || text < missing_glyph_text) missing_glyph_text = text;
  }
  int width = 0;
  pango_layout_get_size(layout.get(), &width, nullptr);
  return pango_units_to_double(width);
}

}  // namespace

double measure_text_width(const char* text, const char* families, double font_pixels,
                          bool is_bold) {
  thread_local std::unordered_map<std::string, double> width_cache;
  const auto [entry, is_new] =
      width_cache.try_emplace(fmt::format("{} {};{}", is_bold, families, text));
  if (is_new) entry->second = measure_reference_width(text, families, is_bold);
  return entry->second * font_pixels / reference_font_pixels;
}

std::string get_missing_glyph_text() {
  const std::scoped_lock lock(missing_glyph_mutex);
  return missing_glyph_text;
}

}  // namespace thalweg::render
