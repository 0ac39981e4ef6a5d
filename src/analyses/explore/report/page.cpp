#include "analyses/explore/report/page.hpp"

#include <fmt/core.h>

#include "analyses/explore/report/sections.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "document/html.hpp"
#include "document/variables/variable_figures.hpp"

namespace thalweg::explore {
namespace {

document::Blocks make_time_series_section(const ExploredTable& explored) {
  const Exploration& exploration = explored.exploration;
  if (exploration.compared.empty()) return {};
  document::Blocks blocks{document::Heading{exploration.times.empty() ? "In order" : "Over time"}};
  blocks.append_range(document::make_time_series_figures(exploration.compared, exploration.times,
                                                         explored.stations.names.size() > 1));
  return blocks;
}

std::vector<Diagnostic> list_detection_limit_notes(const NumericProfile& profile) {
  std::vector<Diagnostic> notes;
  if (profile.unstated_limit_count > 0) {
    notes.push_back(make_diagnostic(
        {"non_detect_limit_assumed",
         "{column}: {non_detects} with no stated limit taken as under the column’s least value or "
         "limit."},
        {{"column", profile.name},
         {"non_detects", format_count(profile.unstated_limit_count, "non-detect")}}));
  }
  if (profile.uninformative_limit_count > 0) {
    notes.push_back(make_diagnostic(
        {"non_detects_as_missing",
         "{column}: {non_detects} taken as missing, with no limit to go by, or one above nearly "
         "all the detected values."},
        {{"column", profile.name},
         {"non_detects", format_count(profile.uninformative_limit_count, "non-detect")}}));
  }
  return notes;
}

document::Blocks make_provenance_section(const ExploredTable& explored) {
  std::vector<Diagnostic> notes = explored.notes;
  for (const NumericProfile& profile : explored.exploration.numeric_profiles)
    notes.append_range(list_detection_limit_notes(profile));
  const auto excluded_columns =
      map_to_vector(explored.excluded_columns, [](const study::ExcludedColumn& excluded) {
        return fmt::format("{}: {}.", excluded.column, excluded.reason);
      });
  return {document::Heading{"How the data were read"},
          document::Paragraph{fmt::format(
              "Of {} read, {} were explored. The data’s checksum is {}, and the seed was {}.",
              format_count(explored.input_row_count, "row"), explored.file_rows.size(),
              explored.checksum, explored.exploration.settings.seed)},
          document::BulletList{"Notes", map_to_vector(notes, format_message)},
          document::BulletList{"Columns left out", excluded_columns}};
}

}  // namespace

std::string render_exploration_html(const ExploredTable& explored) {
  document::Document document{
      "Exploration of " + explored.source,
      "Thalweg " THALWEG_VERSION,
      {document::BulletList{"In brief",
                            map_to_vector(list_exploration_findings(explored), format_message)}}};
  for (const document::Blocks& section :
       {make_statistics_section(explored.exploration), make_missing_values_section(explored),
        make_correlation_section(explored), make_time_series_section(explored),
        make_outliers_section(explored), make_embedding_section(explored),
        make_provenance_section(explored)})
    document.leading_blocks.append_range(section);
  return document::render_html(document);
}

}  // namespace thalweg::explore
