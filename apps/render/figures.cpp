#include "figures.hpp"

#include <set>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "figure_directory.hpp"
#include "fonts.hpp"
#include "image_export.hpp"
#include "platform/directory_transaction.hpp"
#include "report_file.hpp"
#include "request_resolution.hpp"

namespace thalweg::render {
namespace {

constexpr const char* captions_name = "captions.txt";
constexpr double min_legible_font_size = 6, page_height_mm = 250;

// Returns the calling thread's runtime. It is cached for the life of the process, which renders
// only one report.
const JsRuntime& get_js_runtime(const ReportFile& report) {
  thread_local const JsRuntime runtime(report.figure_data);
  return runtime;
}

std::vector<FigureInfo> list_figures(const ReportFile& report) try {
  std::vector<FigureInfo> figures = get_js_runtime(report).list_figures();
  if (figures.empty()) throw_input_error("{} has no figures to draw.", report.path.string());
  std::set<std::string> files;
  for (const FigureInfo& figure : figures) {
    if (!platform::is_valid_figure_name(figure.file_stem) || !files.insert(figure.file_stem).second)
      report.throw_invalid_report(fmt::format("A figure cannot be named \"{}\"", figure.file_stem));
  }
  return figures;
} catch (const JsError& error) {
  report.throw_invalid_report(error.what());
}

struct RenderedFigure {
  std::vector<platform::OutputFile> files;
  double font_size, height_mm;
};

RenderedFigure render_figure(const ReportFile& report, const FigureInfo& figure,
                             const FigureRequest& request) try {
  const SvgPage page =
      get_js_runtime(report).draw_figure(figure, parse_width_mm(request), request.font_size);
  const auto encode_file = [&](const std::string& format) -> platform::OutputFile {
    const std::string name = figure.file_stem + "." + format;
    if (format == "svg") return {name, page.svg};
    return {name, format == "png" ? render_png(page, request.dpi) : render_pdf(page)};
  };
  return {map_to_vector(parse_formats(request), encode_file), page.font_size, page.height_mm};
} catch (const JsError& error) {
  report.throw_invalid_report(fmt::format("In {}: {}", figure.file_stem, error.what()));
}

std::string format_caption(const FigureInfo& figure) {
  std::string heading = fmt::format("{} (figure {} of the report", figure.file_stem, figure.number);
  if (!figure.subject.empty()) heading += "; " + figure.subject;
  if (!figure.label.empty()) heading += "; " + figure.label;
  return fmt::format("{})\n{}\n", heading, figure.caption);
}

// Returns the captions of `selected_figures` and of the figures that earlier runs wrote to
// `directory`.
std::string format_captions(const std::vector<FigureInfo>& all_figures,
                            const std::vector<FigureInfo>& selected_figures,
                            const FigureDirectory& directory) {
  const auto has_file = [&](const FigureInfo& figure) {
    return std::ranges::binary_search(selected_figures, figure.index, {}, &FigureInfo::index) ||
           std::ranges::any_of(supported_formats, [&](const std::string& format) {
             return directory.contains(figure.file_stem + "." + format);
           });
  };
  return join(map_to_vector(filter_to_vector(all_figures, has_file), format_caption), "\n");
}

void log_size_warnings(const FigureInfo& figure, const RenderedFigure& rendered,
                       double requested_font_size) {
  if (rendered.font_size < std::min(min_legible_font_size, 0.9 * requested_font_size)) {
    fmt::print(stderr, "{} fits only with labels of {:.1f} points. Give it a greater --width.\n",
               figure.file_stem, rendered.font_size);
  }
  if (rendered.height_mm > page_height_mm) {
    fmt::print(stderr, "{} is {:.0f} mm tall, which is more than a journal's page.\n",
               figure.file_stem, rendered.height_mm);
  }
}

void log_missing_fonts() {
  if (const std::string text = get_missing_glyph_text(); !text.empty()) {
    fmt::print(
        stderr,
        "No installed font has all the letters of \"{}\". Try fonts-noto-cjk or fonts-noto-core.\n",
        sanitize_for_terminal(text));
  }
}

}  // namespace

void write_figures(const std::filesystem::path& report_directory, const FigureRequest& request) {
  const std::vector<std::string> formats = parse_formats(request);
  platform::complete_pending_commit(report_directory);
  const ReportFile report(report_directory);
  const std::vector<FigureInfo> all_figures = list_figures(report),
                                selected_figures = select_figures(request, all_figures);
  std::vector<std::string> names;
  for (const FigureInfo& figure : selected_figures) {
    for (const std::string& format : formats) names.push_back(figure.file_stem + "." + format);
  }
  names.emplace_back(captions_name);
  const std::filesystem::path path = report_directory / platform::FigureManifest::directory_name;
  const auto open_destination = [&] {
    return FigureDirectory(path, platform::compute_checksum(report.figure_data), names);
  };
  open_destination();  // Reports a conflict before any time is spent on rendering.

  std::vector<RenderedFigure> rendered(selected_figures.size());
  parallel_for(selected_figures.size(), [&](std::size_t i) {
    rendered[i] = render_figure(report, selected_figures[i], request);
  });
  std::vector<platform::OutputFile> files;
  for (RenderedFigure& rendered_figure : rendered)
    std::ranges::move(rendered_figure.files, std::back_inserter(files));
  std::vector<std::string> kept_names;
  {
    // A study, or another run of this command, may have written here during rendering.
    const platform::DirectoryTransaction transaction(report_directory);
    if (ReportFile(report_directory).figure_data != report.figure_data)
      throw_input_error("{} was replaced during rendering. Run the command again.",
                        report.path.string());
    FigureDirectory destination = open_destination();
    files.push_back({captions_name, format_captions(all_figures, selected_figures, destination)});
    kept_names = destination.write(std::move(files));
  }

  for (const std::string& name : names) fmt::print("{}\n", (path / name).string());
  for (const std::size_t i : make_indices(selected_figures.size()))
    log_size_warnings(selected_figures[i], rendered[i], request.font_size);
  log_missing_fonts();
  if (!kept_names.empty()) {
    fmt::print(stderr,
               "These are from an earlier report, and were kept because they were edited: {}.\n",
               join(kept_names));
  }
}

}  // namespace thalweg::render
