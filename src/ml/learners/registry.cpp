#include "ml/learners/registry.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"

namespace thalweg::ml {

using LearnerFactory = std::unique_ptr<Learner> (*)();

// Declares the function `factory`, which a learner's own file defines in thalweg::ml, and evaluates
// to its address. Self-registration by static initializers would not work here: the linker drops
// the unreferenced objects of a static library, and the order would be unspecified.
#define THALWEG_LEARNER(factory)               \
  [] {                                         \
    extern std::unique_ptr<Learner> factory(); \
    return &(factory);                         \
  }()

// Not in an unnamed namespace, where THALWEG_LEARNER would declare different functions.
static std::vector<LearnerFactory> list_learner_factories() {
  // clang-format off
  return {
      THALWEG_LEARNER(make_adaboost),
      THALWEG_LEARNER(make_catboost),
      THALWEG_LEARNER(make_histgbrt),
      THALWEG_LEARNER(make_lightgbm),
      THALWEG_LEARNER(make_ngboost),
      THALWEG_LEARNER(make_xgboost),
      THALWEG_LEARNER(make_gbm),
      THALWEG_LEARNER(make_random_forest),
      THALWEG_LEARNER(make_decision_tree),
      THALWEG_LEARNER(make_extra_trees),
      THALWEG_LEARNER(make_svr),
      THALWEG_LEARNER(make_linear),
      THALWEG_LEARNER(make_blend),
  };
  // clang-format on
}

#undef THALWEG_LEARNER

std::span<const LearnerTraits> list_learner_traits() {
  static const std::vector<LearnerTraits> all_traits = map_to_vector(
      list_learner_factories(), [](LearnerFactory factory) { return factory()->get_traits(); });
  return all_traits;
}

std::vector<std::string> list_learner_names() {
  return map_to_vector(list_learner_traits(),
                       [](const LearnerTraits& traits) { return std::string(traits.name); });
}

const LearnerTraits& get_learner_traits(std::string_view name) {
  static const LearnerTraits default_traits;
  const std::span all_traits = list_learner_traits();
  const auto traits = std::ranges::find(all_traits, name, &LearnerTraits::name);
  return traits == all_traits.end() ? default_traits : *traits;
}

const LearnerTraits& get_baseline_learner_traits() {
  return *std::ranges::find(list_learner_traits(), LearnerRole::baseline, &LearnerTraits::role);
}

std::unique_ptr<Learner> make_learner(std::string_view name, const Parameters& parameters) {
  const std::span all_traits = list_learner_traits();
  const auto traits = std::ranges::find(all_traits, normalize_name(name), &LearnerTraits::name);
  if (traits == all_traits.end()) {
    throw_input_error("There is no model \"{}\". {}", name,
                      format_suggestion(name, list_learner_names()));
  }
  std::unique_ptr<Learner> learner = list_learner_factories()[traits - all_traits.begin()]();
  for (const auto& [parameter, value] : parameters) learner->set_option(parameter, value);
  learner->validate();
  return learner;
}

}  // namespace thalweg::ml
