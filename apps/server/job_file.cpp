// The format of job.json.
#include "base/sequence.hpp"
#include "job_queue.hpp"
#include "json.hpp"
#include "logging/diagnostic_json.hpp"
#include "logging/event.hpp"

namespace thalweg::server {

std::string serialize_job(const Job& job) {
  return serialize_json(
      {{"kind", job.kind},
       {"title", job.title},
       {"command", job.command},
       {"created", job.created},
       {"state", job.state},
       {"messages", map_to_vector(job.diagnostics, format_message)},
       {"diagnostics", map_to_vector(job.diagnostics, logging::diagnostic_to_json)},
       {"order", job.order}});
}

std::optional<Job> parse_job(std::string_view text) try {
  const Json json = Json::parse(text);
  Job job{.kind = json.at("kind"),
          .title = json.at("title"),
          .command = json.at("command"),
          .created = json.at("created"),
          .state = json.at("state"),
          .order = json.at("order")};
  // Earlier versions stored only the text of each message.
  job.diagnostics = json.contains("diagnostics")
                        ? map_to_vector(json.at("diagnostics").get<Json::array_t>(),
                                        logging::diagnostic_from_json)
                        : map_to_vector(json.at("messages").get<StringList>(), logging::make_note);
  return job;
} catch (const Json::exception&) {
  return {};
}

}  // namespace thalweg::server
