// Block: one element of a report, holding unescaped text. Only `html*.cpp` convert blocks to
// markup, so no other code needs to escape text.
#pragma once

#include <cstddef>
#include <string>
#include <variant>
#include <vector>

namespace thalweg::document {

struct Heading {
  std::string text;
};

struct Paragraph {
  std::string text;
};

struct BulletList {
  std::string title;
  std::vector<std::string> items;
};

struct TableBlock {
  struct ColumnGroup {
    std::string title;
    std::size_t column_count;
  };
  enum class Emphasis { none, first_of_group, highlighted };
  struct Row {
    std::vector<std::string> cells;
    Emphasis emphasis = Emphasis::none;
  };

  std::string caption;
  std::vector<ColumnGroup> column_groups;  // Headers that span several columns.
  std::vector<std::string> columns;
  std::size_t text_column_count = 1;  // The remaining columns are numeric.
  std::vector<Row> rows;
  std::string note;
};

// web/src/catalogue.ts converts each panel of a figure to a plot specification.
struct Figure {
  struct Panel {
    std::string kind;  // A kind defined in web/src/figures/index.ts.
    // The panel's data as JSON: one entry per selectable model, or one entry for all models. "null"
    // means that the panel uses Article::shared_data.
    std::vector<std::string> variants;
    std::string name;  // Base name of exported files; empty to use `kind`.
  };

  std::string caption;
  std::vector<Panel> panels;
};

// Collapses the following blocks, up to the next Heading or CollapsibleSection, under `title`.
struct CollapsibleSection {
  std::string title;
};

// Text with a button that copies it to the clipboard.
struct CopyableText {
  std::vector<std::string> paragraphs, references;
};

// The sticky controls that select which model the article's figures show.
struct ModelPicker {};

struct ModelSummary {
  std::string subject, headline;
  std::string scope;  // Describes the row filters; empty if there are none.
  bool is_reliable;
  // Each of these paragraphs may be empty.
  std::string performance, comparison, key_inputs, generalization;
  std::vector<std::string> warnings;
};

using Block = std::variant<Heading, Paragraph, BulletList, TableBlock, Figure, CollapsibleSection,
                           CopyableText, ModelPicker, ModelSummary>;
using Blocks = std::vector<Block>;

// The full report of one analysis.
struct Article {
  std::string collapsed_title;  // Empty if the article is always expanded.
  Blocks blocks;
  std::string subject;               // Its label in the article selector.
  std::string shared_data = "null";  // JSON data shared by its panels.
};

struct Document {
  std::string title, subtitle;
  Blocks leading_blocks;
  std::vector<Article> articles;
  Blocks trailing_blocks;
};

}  // namespace thalweg::document
