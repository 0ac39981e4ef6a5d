#include "document/html_blocks.hpp"

#include <fmt/core.h>

#include <array>
#include <kainjow/mustache.hpp>
#include <span>

namespace thalweg::document {
namespace {

// Returns one element for each of `texts`. `opening_tag` is a tag name, optionally followed by
// attributes.
std::string render_elements(std::string_view opening_tag, std::span<const std::string> texts) {
  const std::string_view tag = opening_tag.substr(0, opening_tag.find(' '));
  std::string html;
  for (const std::string& text : texts)
    html += fmt::format("<{}>{}</{}>", opening_tag, escape_html(text), tag);
  return html;
}

std::string render_element(std::string_view opening_tag, const std::string& text) {
  return text.empty() ? "" : render_elements(opening_tag, {&text, 1}) + '\n';
}

std::string render_cells(const std::string& tag, std::span<const std::string> cell_texts,
                         std::size_t text_column_count) {
  return render_elements(tag + R"( class="text")", cell_texts.first(text_column_count)) +
         render_elements(tag, cell_texts.subspan(text_column_count));
}

std::string render_table_head(const TableBlock& table) {
  std::string group_headers;
  for (const auto& [title, column_count] : table.column_groups)
    group_headers += fmt::format(R"(<th colspan="{}">{}</th>)", column_count, escape_html(title));
  return (group_headers.empty() ? "" : R"(<tr class="spans">)" + group_headers + "</tr>\n") +
         "<tr>" + render_cells("th", table.columns, table.text_column_count) + "</tr>";
}

}  // namespace

std::string escape_html(const std::string& text) { return kainjow::mustache::html_escape(text); }

std::string render_block(const Heading& heading) { return render_element("h2", heading.text); }

std::string render_block(const Paragraph& paragraph) { return render_element("p", paragraph.text); }

std::string render_block(const BulletList& bullets) {
  if (bullets.items.empty()) return {};
  return render_element("h3", bullets.title) + "<ul>" + render_elements("li", bullets.items) +
         "</ul>\n";
}

std::string render_block(const CopyableText& copyable) {
  return fmt::format("<div class=\"passage\">{}\n<h3>References</h3>{}</div>\n",
                     render_elements("p", copyable.paragraphs),
                     render_elements(R"(p class="reference")", copyable.references));
}

std::string render_block(const ModelPicker& /*choice*/) {
  return "<nav class=\"choices\"></nav>\n";
}

std::string render_block(const ModelSummary& summary) {
  const auto render_answer = [](const char* question, const std::string& text) {
    return text.empty()
               ? ""
               : "<div>" + render_element("h3", question) + render_element("p", text) + "</div>";
  };
  return fmt::format(
      R"(<section class="verdict{}">
<p class="subject">Verdict on {}</p><h2>{}</h2>{}
<div class="cautions"><h3>When not to trust it</h3><ul>{}</ul></div>
<div class="answers">{}</div></section>
)",
      summary.is_reliable ? "" : " doubtful", escape_html(summary.subject),
      escape_html(summary.headline), render_element(R"(p class="scope")", summary.scope),
      render_elements("li", summary.warnings),
      render_answer("How good", summary.performance) +
          render_answer("Compared with what", summary.comparison) +
          render_answer("Driven by what", summary.key_inputs) +
          render_answer("Where and when", summary.generalization));
}

std::string render_block(const TableBlock& table, std::size_t number) {
  constexpr std::array styles{"", R"( class="first")", R"( class="winner")"};
  std::string body;
  for (const TableBlock::Row& row : table.rows) {
    body += fmt::format("<tr{}>{}</tr>\n", styles.at(static_cast<std::size_t>(row.emphasis)),
                        render_cells("td", row.cells, table.text_column_count));
  }
  return fmt::format(R"(<figure class="table"><figcaption><b>Table {}.</b> {}</figcaption>
<div class="scroll" tabindex="0"><table><thead>{}</thead><tbody>
{}</tbody></table></div>{}</figure>
)",
                     number, escape_html(table.caption), render_table_head(table), body,
                     render_element(R"(p class="note")", table.note));
}

std::string render_block(const Figure& figure, std::size_t number, std::size_t first_panel) {
  std::string panels;
  for (const Figure::Panel& panel : figure.panels) {
    panels += fmt::format(R"(<div data-figure="{}" data-panel="{}"></div>)",
                          escape_html(panel.kind), first_panel++);
  }
  return fmt::format(R"(<figure class="plot"><div class="panels">{}</div>
<noscript>The figures need JavaScript.</noscript><figcaption><b>Figure {}.</b> {}</figcaption></figure>
)",
                     panels, number, escape_html(figure.caption));
}

}  // namespace thalweg::document
