#include "image_export.hpp"

#include <cairo-pdf.h>
#include <librsvg/rsvg.h>
#include <png.h>

#include <cmath>

#include "base/error.hpp"
#include "c_pointer.hpp"

namespace thalweg::render {
namespace {

constexpr double millimetres_per_inch = 25.4, points_per_inch = 72;

void check_cairo_status(cairo_status_t status) {
  if (status != CAIRO_STATUS_SUCCESS)
    throw std::runtime_error(fmt::format("cannot draw: {}", cairo_status_to_string(status)));
}

// Paints `page` on a white background. `width` and `height` are in the units of `surface`.
void paint_svg(const SvgPage& page, cairo_surface_t* surface, double width, double height) {
  const auto canvas = take_ownership(cairo_create(surface), cairo_destroy);
  check_cairo_status(cairo_status(canvas.get()));
  cairo_set_source_rgb(canvas.get(), 1, 1, 1);
  cairo_paint(canvas.get());
  GError* error = nullptr;
  const auto svg = take_ownership(rsvg_handle_new_from_data(
      reinterpret_cast<const guint8*>(page.svg.data()), page.svg.size(), &error));
  const RsvgRectangle viewport{0, 0, width, height};
  if (svg) rsvg_handle_render_document(svg.get(), canvas.get(), &viewport, &error);
  if (error != nullptr) throw JsError(take_ownership(error, g_error_free)->message);
}

// Uses libpng, because cairo's encoder is several times slower and cannot record `dpi`.
std::string encode_png(cairo_surface_t* image, int dpi) {
  const auto throw_png_error = [](png_structp, const char* message) {
    throw std::runtime_error(message);
  };
  const auto append = [](png_structp png, png_bytep data, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<char*>(data), size);
  };
  std::string bytes;
  png_structp png =
      png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, throw_png_error, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto guard = take_ownership(
      &png, [&](png_structpp png_pointer) { png_destroy_write_struct(png_pointer, &info); });
  png_set_write_fn(png, &bytes, append, [](png_structp) {});
  const int height = cairo_image_surface_get_height(image);
  png_set_IHDR(png, info, cairo_image_surface_get_width(image), height, 8, PNG_COLOR_TYPE_RGB,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  const auto pixels_per_metre =
      static_cast<png_uint_32>(std::lround(dpi * 1000 / millimetres_per_inch));
  png_set_pHYs(png, info, pixels_per_metre, pixels_per_metre, PNG_RESOLUTION_METER);
  png_set_filter(png, 0, PNG_FILTER_NONE);
  png_set_compression_level(png, 3);
  png_write_info(png, info);
  png_set_bgr(png);
  png_set_filler(png, 0, PNG_FILLER_AFTER);
  const std::size_t stride = cairo_image_surface_get_stride(image);
  for (int row = 0; row < height; ++row)
    png_write_row(png, cairo_image_surface_get_data(image) + row * stride);
  png_write_end(png, info);
  return bytes;
}

}  // namespace

std::string render_png(const SvgPage& page, int dpi) {
  constexpr double max_side_pixels = 32'767, max_pixel_count = 200e6;  // 32,767 is cairo's limit.
  const double width = std::round(page.width_mm / millimetres_per_inch * dpi),
               height = std::ceil(width * page.height_mm / page.width_mm);
  if (std::max(width, height) > max_side_pixels || width * height > max_pixel_count) {
    throw_input_error(
        "A figure would be {} by {} pixels, which is too large. Lower --dpi, or use --format pdf.",
        width, height);
  }
  const auto image =
      take_ownership(cairo_image_surface_create(CAIRO_FORMAT_RGB24, static_cast<int>(width),
                                                static_cast<int>(height)),
                     cairo_surface_destroy);
  paint_svg(page, image.get(), width, height);
  cairo_surface_flush(image.get());
  return encode_png(image.get(), dpi);
}

std::string render_pdf(const SvgPage& page) {
  const auto append = [](void* bytes, const unsigned char* data, unsigned size) {
    static_cast<std::string*>(bytes)->append(reinterpret_cast<const char*>(data), size);
    return CAIRO_STATUS_SUCCESS;
  };
  constexpr double points_per_mm = points_per_inch / millimetres_per_inch;
  const double width = page.width_mm * points_per_mm, height = page.height_mm * points_per_mm;
  std::string bytes;
  const auto pdf = take_ownership(
      cairo_pdf_surface_create_for_stream(append, &bytes, width, height), cairo_surface_destroy);
  cairo_pdf_surface_set_metadata(pdf.get(), CAIRO_PDF_METADATA_CREATE_DATE, "");
  paint_svg(page, pdf.get(), width, height);
  cairo_surface_finish(pdf.get());
  check_cairo_status(cairo_surface_status(pdf.get()));
  return bytes;
}

}  // namespace thalweg::render
