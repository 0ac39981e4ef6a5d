#include "water/target_leakage.hpp"

#include <algorithm>

#include "water/parameter_descriptor.hpp"

namespace thalweg::water {
namespace {

bool contains_parameter(const std::vector<std::string>& symbols,
                        const ParameterDescriptor& descriptor) {
  return std::ranges::count(symbols, descriptor.partial_match->symbol) > 0;
}

// For example, "COD removal" is derived from "COD effluent", and "BOD/COD ratio" from "COD".
bool is_derived_from(const ParameterDescriptor& derived, const ParameterDescriptor& base) {
  if (!derived.is_derived || base.is_derived) return false;
  if (base.partial_match == nullptr) {
    return !base.context.empty() && std::ranges::includes(derived.context, base.context);
  }
  if (derived.partial_match == base.partial_match &&
      std::ranges::includes(base.context, derived.context)) {
    return true;
  }
  const auto names_other_parameter = [&](const std::string& word) {
    const Determinand* other =
        word.size() > 1 ? identify_parameter(word, "").partial_match : nullptr;
    return other && (other == base.partial_match || derived.partial_match == base.partial_match);
  };
  return std::ranges::any_of(derived.context, names_other_parameter);
}

// Two names may refer to the same location if the context words of one are a subset of the other's.
bool may_share_location(const ParameterDescriptor& first, const ParameterDescriptor& second) {
  return std::ranges::includes(first.context, second.context) ||
         std::ranges::includes(second.context, first.context);
}

// Only conductivity is measured in µS/cm, regardless of the logger's channel name.
bool is_unnamed_conductivity(const ParameterDescriptor& feature_descriptor,
                             const ParameterDescriptor& target_descriptor) {
  const auto has_conductivity_unit = [](const ParameterDescriptor& descriptor) {
    return descriptor.unit && descriptor.unit->dimension == "conductivity";
  };
  return !feature_descriptor.partial_match && target_descriptor.partial_match &&
         target_descriptor.context.empty() && has_conductivity_unit(feature_descriptor) &&
         has_conductivity_unit(target_descriptor);
}

}  // namespace

std::optional<std::string> detect_target_leakage(const table::Column& feature,
                                                 const table::Column& target) {
  const ParameterDescriptor feature_descriptor = identify_parameter(feature),
                            target_descriptor = identify_parameter(target);
  if (feature_descriptor.has_same_subject(target_descriptor)) {
    if (feature_descriptor.statistic != target_descriptor.statistic)
      return "it is another statistic of the target";
    const bool has_same_unit =
        feature.unit == target.unit && feature_descriptor.basis == target_descriptor.basis;
    return has_same_unit ? "it is the target under another name"
                         : "it is the target in another unit";
  }
  if (is_derived_from(feature_descriptor, target_descriptor))
    return "it is computed from the target";
  if (is_derived_from(target_descriptor, feature_descriptor) &&
      feature_descriptor.context == target_descriptor.context) {
    return "the target is computed from it";
  }
  if (is_unnamed_conductivity(feature_descriptor, target_descriptor))
    return "it is the target under another name";
  if (!feature_descriptor.partial_match || !target_descriptor.partial_match) return {};
  const bool is_same_location = feature_descriptor.context == target_descriptor.context;
  // Permissive, since leakage is worse than a dropped feature.
  if (!may_share_location(feature_descriptor, target_descriptor)) return {};
  if (contains_parameter(feature_descriptor.partial_match->computed_from, target_descriptor))
    return "it is computed from the target";
  if (contains_parameter(target_descriptor.partial_match->computed_from, feature_descriptor))
    return "the target is computed from it";
  if (is_same_location &&
      contains_parameter(feature_descriptor.partial_match->depends_on, target_descriptor))
    return "it is often computed from the target";
  return {};
}

}  // namespace thalweg::water
