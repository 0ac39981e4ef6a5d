// Handlers for uploads, options and jobs.
#include <algorithm>

#include "analyses/registry/registry.hpp"
#include "api.hpp"
#include "base/error.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "json.hpp"
#include "logging/diagnostic_json.hpp"

namespace thalweg::server {
namespace {

const StringList job_request_keys{"kind", "files", "options", "study_file"};

Json make_json(const Upload& upload) {
  return {{"id", upload.id}, {"name", upload.name}, {"bytes", upload.byte_count}};
}

Json make_json(const ServerContext& context, const Job& job) {
  const Json job_request = Json::parse(job.order, nullptr, false);
  const StringList files =
      job.state == "done" ? context.workspace.list_study_files(job.id) : StringList{};
  return {{"id", job.id},
          {"kind", job.kind},
          {"title", job.title},
          {"state", job.state},
          {"created", job.created},
          {"steps_done", job.completed_step_count},
          {"steps", job.step_count},
          {"messages", map_to_vector(job.diagnostics, format_message)},
          {"diagnostics", map_to_vector(job.diagnostics, logging::diagnostic_to_json)},
          {"command", job.command},
          {"order", job_request.is_object() ? job_request : Json()},
          {"files",
           filter_to_vector(files, [](const std::string& name) { return name != job_file_name; })}};
}

Json make_json(const JobOptions& job_options, const Option& option) {
  // In the order of Option::Field.
  constexpr std::array types{"switch", "integer", "number", "integer", "number", "text", "list"};
  static_assert(types.size() == std::variant_size_v<Option::Field>);
  const bool is_unset = option.format_value() == "none" && option.choices.empty();
  return {{"name", option.name},
          {"help", option.help},
          {"type", types.at(option.field.index())},
          {"default", is_unset ? "" : option.format_value()},
          {"choices", option.choices},
          {"is_file", job_options.is_file_option(option)}};
}

StringList list_job_kinds() {
  return map_to_vector(analyses::list_analyses(), [](const analyses::AnalysisTraits& traits) {
    return std::string(traits.name);
  });
}

JobRequest parse_typed_job_request(const Json& body) {
  const std::string kind =
      body.contains("kind") ? join(parse_string_list(body["kind"], "kind")) : "study";
  if (!std::ranges::contains(list_job_kinds(), kind))
    throw_input_error("\"kind\" must be one of: {}.", join(list_job_kinds()));
  return parse_job_request(body, kind);
}

}  // namespace

Response get_health(ServerContext& context, const Request&) {
  const Settings& settings = context.settings;
  return make_json_response(
      {{"status", "ok"},
       {"version", THALWEG_VERSION},
       {"workspace", context.workspace.root().string()},
       {"jobs", context.jobs.get_queue_size()},
       {"limits",
        {{"upload_bytes", static_cast<std::size_t>(settings.max_upload) << 20},
         {"rows", settings.max_rows},
         {"explained_rows", max_explained_rows},
         {"jobs", settings.max_queue}}}});
}

Response list_analyses(ServerContext&, const Request&) {
  return make_json_response(
      map_to_vector(analyses::list_analyses(), [](const analyses::AnalysisTraits& traits) -> Json {
        return {{"kind", traits.name},
                {"title", traits.web_form.title},
                {"description", traits.web_form.description},
                {"submit_label", traits.web_form.submit_label}};
      }));
}

Response list_options(ServerContext&, const Request&) {
  Json options_by_kind;
  StringList kinds{"inspect"};
  kinds.append_range(list_job_kinds());
  for (const std::string& kind : kinds) {
    const JobOptions job_options(kind);
    options_by_kind[kind] = map_to_vector(job_options.options(), [&](const Option& option) {
      return make_json(job_options, option);
    });
  }
  return make_json_response(options_by_kind);
}

Response list_files(ServerContext& context, const Request&) {
  return make_json_response(map_to_vector(context.workspace.list_uploads(),
                                          [](const Upload& upload) { return make_json(upload); }));
}

Response add_file(ServerContext& context, const Request& request) {
  if (!request.query.contains("name"))
    throw_input_error("Name the file, as in /api/files?name=river.csv.");
  if (request.get_header("Content-Type").starts_with("multipart/"))
    throw HttpError(415, "Send the file's own bytes as the body, and not a form.");
  const ConcurrencySlot slot(context);
  const std::string bytes =
      request.read_body(static_cast<std::size_t>(context.settings.max_upload) << 20);
  return make_json_response(
      make_json(context.workspace.add_upload(request.query.at("name"), bytes)), 201);
}

Response delete_file(ServerContext& context, const Request& request) {
  context.workspace.remove_upload(get_resource_id(request));
  return make_json_response(Json::object());
}

Response inspect_files(ServerContext& context, const Request& request) {
  const Json body = parse_json_body(request, max_job_request_bytes, {"files", "options"});
  const JobOptions job_options(parse_job_request(body, "inspect"), context.workspace);
  StringList arguments = job_options.build_arguments();
  arguments.emplace_back("--json");
  const ConcurrencySlot slot(context);
  return {.body = strip_upload_directories(context.subprocess_runner.capture_output(arguments))};
}

Response get_command(ServerContext& context, const Request& request) {
  const Json body = parse_json_body(request, max_job_request_bytes, job_request_keys);
  return make_json_response(
      {{"command", JobOptions(parse_typed_job_request(body), context.workspace).format_command()}});
}

Response list_studies(ServerContext& context, const Request&) {
  Json jobs = Json::array();
  for (const Job& job : context.jobs.list_jobs()) {
    try {
      jobs.push_back(make_json(context, job));
    } catch (const HttpError&) {
      continue;  // The study has just been deleted.
    }
  }
  return make_json_response(jobs);
}

Response add_study(ServerContext& context, const Request& request) {
  const Json body = parse_json_body(request, max_job_request_bytes, job_request_keys);
  const JobRequest job_request = parse_typed_job_request(body);
  const JobOptions job_options(job_request, context.workspace);
  const Job job = context.jobs.add({.kind = job_request.kind,
                                    .title = job_options.format_title(),
                                    .command = job_options.format_command(),
                                    .order = serialize_json(body)},
                                   job_options.build_arguments(), job_options.get_leases());
  Response response = make_json_response(make_json(context, job), 202);
  response.headers["Location"] = "/api/studies/" + job.id;
  return response;
}

Response get_study(ServerContext& context, const Request& request) {
  return make_json_response(make_json(context, context.jobs.find(get_resource_id(request))));
}

Response cancel_study(ServerContext& context, const Request& request) {
  return make_json_response(make_json(context, context.jobs.cancel(get_resource_id(request))));
}

Response delete_study(ServerContext& context, const Request& request) {
  context.jobs.remove(get_resource_id(request));
  return make_json_response(Json::object());
}

}  // namespace thalweg::server
