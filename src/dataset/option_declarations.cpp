#include "dataset/option_declarations.hpp"

namespace thalweg::dataset {

Option get_option(DatasetOptions& options, std::string_view name) {
  std::vector<Option> declarations{
      {"data", &options.data, "The data files."},
      {"data_checksum", &options.data_checksum, "Refuse data whose checksum is not this one."},
      {"target", &options.target,
       "The columns to predict: COD, or COD,BOD5; or an index: ccme, iqa, geometric5."},
      {"derive", &options.derive,
       "Further columns: K1, oxygen_saturation, oxygen_percent, oxygen_deficit, season, iqa, "
       "geometric5; or your own, as in ratio=BOD5/COD. Repeat it for several."},
      {"where", &options.where,
       "Only these rows: river=A,B or 'date>=2001'. Repeat it for several."},
      {"station", &options.station,
       "The columns that name a station, or none. Default: found by name, or by how a column "
       "groups the rows."},
      {"turnaround", &options.turnaround,
       "How soon a column is known, where the catalogue is wrong for you: TOC=probe, TOC=same_day "
       "or TOC=slower."},
      {"validate", &options.validate,
       "A file of further test rows, which no model is fitted to. Repeat it for several."},
      {"validate_where", &options.validate_where,
       "Rows held out of the study as further test rows: river=B."}};
  declarations.append_range(features::get_options(options.index));
  return find_option(declarations, name, "A dataset");
}

}  // namespace thalweg::dataset
