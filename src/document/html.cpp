#include "document/html.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/text.hpp"
#include "document/html_blocks.hpp"
#include "document/json.hpp"
#include "document/json_header.hpp"

namespace thalweg::document {

std::string_view report_script();
std::string_view report_style();

namespace {

// The format version of the figure data, which `thalweg figures` reads. See web/src/catalogue.ts.
constexpr int figures_version = 1;

// Renders blocks as HTML. Numbers the tables and figures, wraps collapsible sections, and collects
// the panel data.
class BodyRenderer {
 public:
  std::string html;
  std::vector<std::string> panels, shared_data;  // JSON texts.

  void add(const Blocks& blocks) {
    for (const Block& block : blocks)
      std::visit([&](const auto& content) { add_block(content); }, block);
    close_collapsible();
  }

  void add(const Article& article) {
    const bool is_collapsed = !article.collapsed_title.empty();
    if (is_collapsed)
      html += R"(<details class="analysis"><summary>)" + escape_html(article.collapsed_title) +
              "</summary>";
    html += "<article>\n";
    article_index_ = shared_data.size();
    shared_data.push_back(article.shared_data);
    add(article.blocks);
    article_index_ = nullptr;
    html += is_collapsed ? "</article></details>\n" : "</article>\n";
  }

 private:
  // A collapsible section is opened by its first non-empty block, so an empty section is omitted.
  void write(const std::string& text) {
    if (!text.empty() && !pending_collapsible_title_.empty()) {
      html += R"(<details class="aside"><summary>)" +
              escape_html(std::exchange(pending_collapsible_title_, "")) + "</summary>\n";
      is_in_collapsible_ = true;
    }
    html += text;
  }

  void close_collapsible() {
    pending_collapsible_title_.clear();
    if (std::exchange(is_in_collapsible_, false)) html += "</details>\n";
  }

  void add_block(const auto& block) { write(render_block(block)); }

  void add_block(const Heading& heading) {
    close_collapsible();
    write(render_block(heading));
  }

  void add_block(const CollapsibleSection& collapsible) {
    close_collapsible();
    pending_collapsible_title_ = collapsible.title;
  }

  void add_block(const TableBlock& table) {
    if (!table.rows.empty()) write(render_block(table, ++table_count_));
  }

  void add_block(const Figure& figure) {
    if (figure.panels.empty()) return;
    write(render_block(figure, ++figure_count_, panels.size()));
    for (const auto& [kind, variants, name] : figure.panels) {
      panels.push_back(fmt::format(
          R"({{"kind":{},"name":{},"figure":{},"caption":{},"article":{},"variants":[{}]}})",
          dump_json(kind), dump_json(name.empty() ? kind : name), figure_count_,
          dump_json(figure.caption), dump_json(article_index_), join(variants, ",")));
    }
  }

  Json article_index_;
  std::size_t table_count_ = 0, figure_count_ = 0;
  std::string pending_collapsible_title_;
  bool is_in_collapsible_ = false;
};

// Vega compiles its expressions with `Function`, which requires 'unsafe-eval'. The policy blocks
// all network requests.
constexpr const char* page_header_template = R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline' 'unsafe-eval'">
<title>{0}</title><style>{2}</style></head>
<body><header><h1>{0}</h1><p>{1}</p></header><main>
{3}</main>
<script type="application/json" id="figure-data">)";

// Escapes "<", which could close the script element. In JSON it can occur only inside a string.
void append_as_script_data(std::string& html, std::string_view json) {
  for (std::size_t index = json.find('<'); index != std::string_view::npos;
       index = json.find('<')) {
    html.append(json.substr(0, index)).append("\\u003c");
    json.remove_prefix(index + 1);
  }
  html += json;
}

}  // namespace

std::string render_html(const Document& document) {
  BodyRenderer body;
  body.add(document.leading_blocks);
  for (const Article& article : document.articles) body.add(article);
  body.add(document.trailing_blocks);
  const std::string figures =
      fmt::format(R"({}"subjects":{},"analyses":[{}],"panels":[{}]}})",
                  format_json_header("figures", figures_version),
                  dump_json(map_to_json_array(document.articles, &Article::subject)),
                  join(body.shared_data, ","), join(body.panels, ","));
  std::string html = fmt::format(page_header_template, escape_html(document.title),
                                 escape_html(document.subtitle), report_style(), body.html);
  constexpr std::size_t tag_byte_count = 1024;
  html.reserve(html.size() + figures.size() + report_script().size() + tag_byte_count);
  append_as_script_data(html, figures);
  html.append("</script>\n<script>").append(report_script()).append("</script></body></html>\n");
  return html;
}

}  // namespace thalweg::document
