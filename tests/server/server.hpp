// A fixture that runs a server for each test, on a free loopback port.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "cli/program.hpp"
#include "support/background.hpp"

namespace thalweg {

using Json = nlohmann::json;

struct HttpResponse {
  int status;
  std::string head, body;

  Json parse_json() const { return Json::parse(body); }
};

class ServerTest : public ProgramTest {
 protected:
  void TearDown() override;

  // Kills the previous server, if any, and starts a new one on the same workspace.
  void start_server(const std::string& options = "", const std::string& shell_setup = ":");
  int open_connection() const;
  // Sends `bytes` and returns everything received until the connection closes.
  std::string send_raw(const std::string& bytes) const;
  // Returns the head of an authorized upload request with a Content-Length of `byte_count`.
  std::string format_upload_head(std::size_t byte_count) const;
  // Returns the response, and checks a JSON response against openapi.json.
  HttpResponse send_request(const std::string& method, const std::string& target,
                            const std::string& body = "", Record headers = {}) const;
  HttpResponse post_json(const std::string& target, const Json& body) const {
    return send_request("POST", target, body.dump());
  }
  Json get_json(const std::string& target) const {
    return send_request("GET", target).parse_json();
  }

  // Uploads the file `name` from the test directory and returns its id.
  std::string upload_file(const std::string& name) const;
  // Each returns the job's URL.
  std::string submit_study(const Json& options, const std::string& file = "river.csv") const;
  std::string submit_long_study() const;
  std::string run_study(const Json& options, const std::string& file = "river.csv") const;
  Json wait_for_job(const std::string& job_url) const;

  std::optional<BackgroundProcess> server;
  int port = 0;
  std::string token;  // As printed by the server. `send_request` sends it unless it is empty.
};

void expect_http_error(const HttpResponse& response, int status,
                       const std::string& expected_substring);
const Json& get_openapi_spec();

}  // namespace thalweg
