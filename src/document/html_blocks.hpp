// Renders individual blocks as HTML. An empty block renders as "".
#pragma once

#include <string>
#include <string_view>

#include "document/document.hpp"

namespace thalweg::document {

// Returns `text` escaped for use as element content or as a quoted attribute value.
std::string escape_html(const std::string& text);

std::string render_block(const Heading& heading);
std::string render_block(const Paragraph& paragraph);
std::string render_block(const BulletList& bullets);
std::string render_block(const CopyableText& copyable);
std::string render_block(const ModelPicker& choice);
std::string render_block(const ModelSummary& summary);
std::string render_block(const TableBlock& table, std::size_t number);
// `first_panel` is the index of the figure's first panel in the page's panel list.
std::string render_block(const Figure& figure, std::size_t number, std::size_t first_panel);

}  // namespace thalweg::document
