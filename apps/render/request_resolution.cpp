#include "request_resolution.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "report_file.hpp"

namespace thalweg::render {
namespace {

using Names = std::vector<std::string>;

Names split_list_values(const Names& requested) { return split(join(requested, ","), ','); }

// Returns the `figures` that match a name in `requested`, or all if it is empty. `get_names`
// returns a figure's names, the primary name first.
std::vector<FigureInfo> filter_by_name(std::vector<FigureInfo> figures, const Names& requested,
                                       std::string_view option_name, const auto& get_names) {
  std::set<std::string> known_names, primary_names, selected_names;
  for (const FigureInfo& figure : figures) {
    const Names names = get_names(figure);
    for (const std::string& name : names) known_names.insert(normalize_name(name));
    if (!names.front().empty()) primary_names.insert(sanitize_for_terminal(names.front()));
  }
  for (const std::string& value : requested) {
    // A name can contain a comma, so try the whole value before splitting it.
    for (const std::string& name :
         known_names.contains(normalize_name(value)) ? Names{value} : split(value, ',')) {
      if (name.empty() || !known_names.contains(normalize_name(name))) {
        throw_input_error(
            "--{}: no figure here has the {} \"{}\". {}", option_name, option_name, name,
            primary_names.empty()
                ? "Leave it out."
                : format_suggestion(name, Names(primary_names.begin(), primary_names.end())));
      }
      selected_names.insert(normalize_name(name));
    }
  }
  return filter_to_vector(std::move(figures), [&](const FigureInfo& figure) {
    return requested.empty() ||
           std::ranges::any_of(get_names(figure), [&](const std::string& name) {
             return selected_names.contains(normalize_name(name));
           });
  });
}

std::vector<FigureInfo> filter_by_model(const std::vector<FigureInfo>& figures,
                                        const Names& requested) {
  if (requested.empty())
    return filter_to_vector(figures, [](const FigureInfo& figure) { return figure.is_chosen; });
  if (std::ranges::contains(map_to_vector(split_list_values(requested), normalize_name), "all"))
    return figures;
  const auto indices =
      map_to_vector(filter_by_name(figures, requested, "model",
                                   [](const FigureInfo& figure) { return Names{figure.model}; }),
                    &FigureInfo::index);
  return filter_to_vector(figures, [&](const FigureInfo& figure) {
    return figure.model.empty() || std::ranges::binary_search(indices, figure.index);
  });
}

}  // namespace

Names parse_formats(const FigureRequest& request) {
  const Names formats = get_unique_values(split_list_values(request.formats), normalize_name);
  for (const std::string& format : formats) {
    if (!std::ranges::contains(supported_formats, format))
      throw_input_error("--format: \"{}\" is not allowed. Give svg, png or pdf.", format);
  }
  return formats.empty() ? Names{"svg"} : formats;
}

double parse_width_mm(const FigureRequest& request) {
  const std::map<std::string, double> named_widths_mm{
      {"single", 90}, {"one-and-a-half", 140}, {"1.5", 140}, {"double", 190}};
  constexpr double min_width_mm = 40, max_width_mm = 600;
  std::string width = normalize_name(trim(request.width));
  if (named_widths_mm.contains(width)) return named_widths_mm.at(width);
  if (width.ends_with("mm")) width.resize(width.size() - 2);
  const double width_mm = parse_number(trim(width)).value_or(0);
  if (width_mm < min_width_mm || width_mm > max_width_mm) {
    throw_input_error(
        "--width: \"{}\" is not allowed. Give single, one-and-a-half, double, or from {} to {} mm.",
        request.width, min_width_mm, max_width_mm);
  }
  return width_mm;
}

std::vector<FigureInfo> select_figures(const FigureRequest& request,
                                       std::vector<FigureInfo> figures) {
  figures =
      filter_by_name(std::move(figures), request.targets, "target", [](const FigureInfo& figure) {
        return Names{figure.target, fmt::format("{} ({})", figure.target, figure.unit),
                     figure.subject};
      });
  return filter_by_name(
      filter_by_model(figures, request.models), request.kinds, "kind",
      [](const FigureInfo& figure) { return Names{figure.name, figure.kind, figure.file_stem}; });
}

}  // namespace thalweg::render
