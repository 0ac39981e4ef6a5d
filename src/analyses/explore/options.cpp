#include "analyses/explore/options.hpp"

#include "dataset/option_declarations.hpp"

namespace thalweg::explore {

std::vector<Option> get_options(ExploreOptions& options) {
  std::vector<Option> definitions{
      {"inputs", &options.inputs, "The columns to explore. Default: the measurements."},
      {"ignore", &options.ignore, "Columns that are not to be explored."},
      dataset::get_option(options, "where"),
      dataset::get_option(options, "station"),
      {"pairs", &options.pairs,
       "The columns of the pair plot, up to 10. Default: those most correlated with the rest."},
      {"colour_by",
       &options.colour_by,
       "The columns whose groups colour the map. Default: the stations, or a category with fewer "
       "groups.",
       {},
       {},
       {"color_by"}},
      {"neighbours",
       &options.neighbour_count,
       "The size of a neighbourhood on the map. More shows broader structure.",
       between(3, 200),
       {},
       {"neighbors"}},
      {"outlier_share", &options.outlier_fraction, "The share of the rows to flag as outliers.",
       between(0.001, 0.5)},
      {"seed", &options.seed, "The seed of all that is random.", at_least(0)}};
  for (const char* name : {"derive", "use", "salinity", "altitude", "reweight"})
    definitions.push_back(dataset::get_option(options, name));
  definitions.append_range(io::get_options(options.read));
  return definitions;
}

}  // namespace thalweg::explore
