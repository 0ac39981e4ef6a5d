#include "analyses/wqi/report/index_csv.hpp"

#include <cmath>

#include "base/text.hpp"
#include "document/export_table.hpp"

namespace thalweg::wqi {

std::string write_index_csv(const IndexTable& index) {
  using Row = document::ExportTable::Row;
  const bool has_limits = index.name == "ccme";
  std::vector<std::string> columns{"station",  index.period == "sample" ? "time" : "period",
                                   "row",      "samples",
                                   index.name, "class",
                                   "costliest"};
  // The prefix "q:" distinguishes a sub-index from the measurement of the same name.
  for (const std::string& component : index.component_names)
    columns.push_back(has_limits ? component : "q:" + component);
  if (has_limits) columns.emplace_back("failed");
  columns.insert(columns.end(), {"missing", "flags"});
  const auto get_row = [&](std::size_t i) {
    const WqiRecord& record = index.records[i];
    const std::string grade = std::isnan(record.value)
                                  ? ""
                                  : index.grades.names[index.grades.get_grade_index(record.value)];
    Row row{record.station, record.period, std::size_t{record.file_row}, record.sample_count,
            record.value,   grade,         record.limiting_parameter};
    row.append_range(record.components);
    if (has_limits) row.emplace_back(join(record.failed, "; "));
    row.append_range(Row{join(record.missing, "; "), join(record.flags, "; ")});
    return row;
  };
  return document::ExportTable{"index", columns, index.records.size(), get_row}.to_csv();
}

}  // namespace thalweg::wqi
