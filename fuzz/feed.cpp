// Input: a byte that selects the model, the feed for `watch`, a form feed, and the lab results.
#include <array>
#include <utility>

#include "harness.hpp"
#include "monitor/watch.hpp"
#include "pipeline/serialization/model_file.hpp"
#include "platform/files.hpp"

void thalweg::fuzz::fuzz_input(std::string_view bytes) {
  const auto load_study_models = [](const std::string& study) {
    return pipeline::load_models(platform::read_bytes("../studies/" + study + "/model.thalweg"),
                                 study);
  };
  static const std::array models{load_study_models("derived"), load_study_models("forecast"),
                                 load_study_models("classes"), load_study_models("groups")};
  if (bytes.size() < 2 || bytes[1] == '\f') return;  // `watch` blocks on an empty feed.
  const unsigned char option_bits = bytes[0];
  bytes.remove_prefix(1);
  const monitor::WatchOptions options{
      .feed = fuzz::write_memory_file("feed", fuzz::take_segment(bytes)),
      .lab = fuzz::write_memory_file("lab", bytes),
      .stuck_after = 2,
      .drift_after = 2,
      .read = {.date_order = (option_bits & 4) != 0 ? "dmy" : "auto"}};
  const auto ignore = [](const auto&) {};
  bool should_continue = true;
  monitor::watch(models[option_bits % models.size()], options,
                 {ignore, ignore, [&] { return std::exchange(should_continue, false); }});
}
