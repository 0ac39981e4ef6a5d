#pragma once

#include <nlohmann/json.hpp>

#include "job_request.hpp"

namespace thalweg::server {

using Json = nlohmann::json;

// Returns `json` as text. Replaces invalid UTF-8, which text from a file can contain.
std::string serialize_json(const Json& json);
Response make_json_response(const Json& json, int status = 200);

// Returns the body of `request`. Throws InputError unless it is a JSON object with only
// `allowed_keys`.
Json parse_json_body(const Request& request, std::size_t max_bytes, const StringList& allowed_keys);
// Returns a scalar `value`, or each item of an array, as a command-line value. Null gives an empty
// list.
StringList parse_string_list(const Json& value, std::string_view name);
// Returns the request in the "files", "options" and "study_file" members of `body`.
JobRequest parse_job_request(const Json& body, const std::string& kind);

}  // namespace thalweg::server
