#include "logging/event.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "logging/diagnostic_json.hpp"

namespace thalweg::logging {
namespace {

using Json = nlohmann::json;

Json make_event_json(std::string_view event_type, Json members) {
  members["event"] = event_type;
  return members;
}

Json event_to_json(const ProgressEvent& event) {
  return make_event_json("progress",
                         {{"steps_done", event.completed_step_count}, {"steps", event.step_count}});
}

Json event_to_json(const MessageEvent& event) {
  return make_event_json("message", diagnostic_to_json(event.diagnostic));
}

Json event_to_json(const ErrorEvent& event) {
  return make_event_json("error", diagnostic_to_json(event.diagnostic));
}

}  // namespace

Diagnostic make_note(std::string_view message) {
  return make_diagnostic(plain_note, {{"message", message}});
}

Diagnostic get_diagnostic(const std::exception& error) {
  constexpr DiagnosticKind system_error{"system_error", "{message}"};
  const auto* input_error = dynamic_cast<const InputError*>(&error);
  return input_error != nullptr ? input_error->diagnostic()
                                : make_diagnostic(system_error, {{"message", error.what()}});
}

std::string serialize_event(const Event& event) {
  // A message may quote invalid UTF-8 from a file.
  return std::visit([](const auto& typed_event) { return event_to_json(typed_event); }, event)
      .dump(-1, ' ', false, Json::error_handler_t::replace);
}

Event parse_event(std::string_view line) try {
  const Json json = Json::parse(line);
  if (json.at("event") == "progress") return ProgressEvent{json.at("steps_done"), json.at("steps")};
  if (json.at("event") == "error") return ErrorEvent{diagnostic_from_json(json)};
  return MessageEvent{diagnostic_from_json(json)};
} catch (const Json::exception&) {
  return MessageEvent{make_note(line)};
}

}  // namespace thalweg::logging
