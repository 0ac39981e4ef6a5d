#include "io/long_format/qc_filter.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/error.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "io/token_counter.hpp"
#include "water/keywords.hpp"
#include "water/unit.hpp"

namespace thalweg::io {
namespace {

// An export with no activity type column often has the type in `activity_id`.
bool is_blank_activity(std::string_view activity_id) {
  static const water::KeywordSet blanks("blank, QFB, QEB, QTB, QLB");
  return blanks.contains_any(water::tokenize(activity_id));
}

enum class Exclusion { never, without_station, always };

Exclusion find_exclusion(LongRole role, std::string_view cell, const LongLayout& layout) {
  const auto has_meaning = [&](CodeList list, std::string_view meaning) {
    return layout.dialect.find_meaning(list, cell) == meaning;
  };
  const auto exclude_if = [](bool condition) {
    return condition ? Exclusion::always : Exclusion::never;
  };
  switch (role) {
    case LongRole::medium:
      return exclude_if(has_meaning(CodeList::media, "other"));
    case LongRole::station:
      return exclude_if(has_meaning(CodeList::stations, "control"));
    case LongRole::status:
      return exclude_if(has_meaning(CodeList::statuses, "rejected"));
    case LongRole::activity_id:
      return exclude_if(!layout.has(LongRole::sample_type) && is_blank_activity(cell));
    case LongRole::unit:
      return exclude_if(water::parse_unit(cell).value_or(water::Unit{}).dimension ==
                        "solid_content");
    case LongRole::sample_type:
      // A replicate is an ordinary water sample, provided that it has a station.
      if (has_meaning(CodeList::sample_types, "replicate") && layout.has(LongRole::station))
        return Exclusion::without_station;
      return exclude_if(has_meaning(CodeList::sample_types, "control"));
    default:
      return Exclusion::always;
  }
}

}  // namespace

void filter_qc_rows(TextTable& sheet, const LongLayout& layout) {
  constexpr std::pair<LongRole, DiagnosticKind> note_kinds[]{
      {LongRole::medium,
       {"non_water_results", "Set aside {results} of another medium than water: {counts}."}},
      {LongRole::tissue, {"tissue_results", "Set aside {results} of tissue: {counts}."}},
      {LongRole::unit,
       {"solids_results", "Set aside {results} of solids, going by their unit: {counts}."}},
      {LongRole::sample_type,
       {"quality_control_results", "Set aside {results} for quality control: {counts}."}},
      {LongRole::station,
       {"quality_control_station_results",
        "Set aside {results} for quality control, going by their station: {counts}."}},
      {LongRole::activity_id,
       {"blank_results",
        "Set aside {results} of blanks, going by their activity's identifier: {counts}."}},
      {LongRole::status,
       {"rejected_results", "Set aside {results} that were rejected: {counts}."}}};
  std::vector<RowIndex> kept_rows = make_indices(sheet.row_count());
  for (const auto& [role, note_kind] : note_kinds) {
    for (const Binding& binding : layout.get_bindings(role)) {
      TokenCounter counter;
      std::unordered_map<std::string_view, Exclusion> exclusions{{"", Exclusion::never}};
      const std::size_t count = std::erase_if(kept_rows, [&](RowIndex row) {
        const auto [entry, is_new] =
            exclusions.try_emplace(get_metadata(&sheet.fields[binding.field_index], row));
        if (is_new) entry->second = find_exclusion(role, entry->first, layout);
        const bool is_excluded = entry->second == Exclusion::without_station
                                     ? layout.get_text(sheet, LongRole::station, row).empty()
                                     : entry->second == Exclusion::always;
        if (is_excluded) counter.add(entry->first);
        return is_excluded;
      });
      counter.report(note_kind, sheet.notes, {{"results", format_count(count, "result")}});
    }
  }
  if (kept_rows.empty()) {
    throw_input_error("{} has no result for water. {} Pass --long no to read it as it is.",
                      sheet.source, format_message(sheet.notes.back()));
  }
  sheet.keep_rows(kept_rows);
}

}  // namespace thalweg::io
