#include "json.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "workspace.hpp"

namespace thalweg::server {

std::string serialize_json(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

Response make_json_response(const Json& json, int status) { return {status, serialize_json(json)}; }

Response make_error_response(const HttpError& error) {
  const int status = error.status;
  const Diagnostic diagnostic = strip_upload_paths(error.diagnostic);
  Response response = make_json_response({{"error", format_message(diagnostic)},
                                          {"code", diagnostic.code},
                                          {"arguments", diagnostic.arguments}},
                                         status);
  if (status == 401) response.headers["WWW-Authenticate"] = "Bearer";
  if (status == 429 || status == 503) response.headers["Retry-After"] = "5";
  return response;
}

Json parse_json_body(const Request& request, std::size_t max_bytes,
                     const StringList& allowed_keys) {
  Json body;
  try {
    body = Json::parse(request.read_body(max_bytes));
  } catch (const Json::exception& error) {
    throw_input_error("The body is not JSON: {:.300}", error.what());
  }
  if (!body.is_object())
    throw_input_error("The body must be a JSON object, with any of: {}.", join(allowed_keys));
  for (const auto& member : body.items()) {
    if (!std::ranges::contains(allowed_keys, member.key()))
      throw_input_error("The body cannot have \"{:.100}\". It may have: {}.", member.key(),
                        join(allowed_keys));
  }
  return body;
}

StringList parse_string_list(const Json& value, std::string_view name) {
  StringList values;
  // Iteration yields the items of an array, a scalar itself, and nothing for null.
  for (const Json& item : value) {
    if (value.is_object() || item.is_structured() || item.is_null())
      throw_input_error("\"{}\" must be text, a number, true or false, or a list of those.", name);
    values.push_back(item.is_string() ? item.get<std::string>() : item.dump());
  }
  return values;
}

JobRequest parse_job_request(const Json& body, const std::string& kind) {
  JobRequest job_request{kind};
  if (body.contains("files")) job_request.files = parse_string_list(body["files"], "files");
  if (body.contains("study_file"))
    job_request.study_file = join(parse_string_list(body["study_file"], "study_file"));
  if (!body.contains("options")) return job_request;
  if (!body["options"].is_object())
    throw_input_error(R"("options" must be an object, as in {{"target": "COD"}}.)");
  for (const auto& option : body["options"].items())
    job_request.options[option.key()] = parse_string_list(option.value(), option.key());
  return job_request;
}

}  // namespace thalweg::server
