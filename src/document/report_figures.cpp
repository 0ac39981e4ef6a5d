#include "document/report_figures.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "document/html.hpp"
#include "document/json.hpp"

namespace thalweg::document {
namespace {

// Returns `read(data)`, where `data` has the type `Report` of web/src/catalogue.ts.
auto read_figure_data(std::string_view report_html, const auto& read) {
  constexpr std::string_view opening_tag = R"(<script type="application/json" id="figure-data">)";
  const std::size_t tag_position = report_html.find(opening_tag);
  if (tag_position == std::string_view::npos)
    throw_input_error("report.html has no figure data. Rerun the command that wrote it.");
  const std::string_view content = report_html.substr(tag_position + opening_tag.size());
  try {
    return read(Json::parse(content.substr(0, content.find("</script>"))));
  } catch (const Json::exception& error) {
    throw_input_error("report.html has invalid figure data: {}. Rerun the command that wrote it.",
                      error.what());
  }
}

std::vector<std::string> list_panel_kinds(const Json& data) {
  return get_unique_values(data.at("panels"),
                           [](const Json& panel) { return panel.at("kind").get<std::string>(); });
}

Document make_figure_document(const Json& data, const std::string& kind) {
  const Json& panels = data.at("panels");
  const auto first_panel = std::find_if(
      panels.begin(), panels.end(), [&](const Json& panel) { return panel.at("kind") == kind; });
  if (first_panel == panels.end()) {
    throw_input_error("This report has no figure \"{}\". {}", kind,
                      format_suggestion(kind, list_panel_kinds(data)));
  }
  Figure figure{.caption = first_panel->at("caption")};
  for (const Json& panel : panels) {
    if (panel.at("kind") == kind && panel.at("figure") == first_panel->at("figure"))
      figure.panels.push_back(
          {kind, map_to_vector(panel.at("variants"), dump_json), panel.at("name")});
  }
  if (first_panel->at("article").is_null()) return {.leading_blocks = {figure}};
  const std::size_t article_index = first_panel->at("article");
  return {.articles = {{.blocks = {figure},
                        .subject = data.at("subjects").at(article_index),
                        .shared_data = dump_json(data.at("analyses").at(article_index))}}};
}

}  // namespace

std::vector<std::string> list_figure_kinds(std::string_view report_html) {
  return read_figure_data(report_html, list_panel_kinds);
}

std::string render_figure_page(std::string_view report_html, const std::string& kind) {
  return render_html(read_figure_data(
      report_html, [&](const Json& data) { return make_figure_document(data, kind); }));
}

}  // namespace thalweg::document
