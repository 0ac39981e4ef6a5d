#include "base/names/option_assignment.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"

namespace thalweg {

void apply_options(std::span<const Option> options, std::span<const OptionAssignment> assignments,
                   std::string_view owner, OptionLabel label_style) {
  std::set<const Option*> assigned_lists;
  for (const auto& [name, values] : assignments) {
    const Option& option = find_option(options, name, owner);
    const std::string label =
        label_style == OptionLabel::flag ? format_flag(option.name) : std::string(option.name);
    if (option.is_list()) {
      const bool is_first_assignment = assigned_lists.insert(&option).second;
      if (is_first_assignment && option.name != "set")
        std::get<std::vector<std::string>*>(option.field)->clear();
      for (const std::string& value : values) option.set(value, label);
    } else if (!values.empty()) {
      option.set(join(values, ","), label);
    }
  }
}

std::string format_flag(std::string_view name) {
  std::string flag = (name.size() == 1 ? "-" : "--") + std::string(name);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

}  // namespace thalweg
