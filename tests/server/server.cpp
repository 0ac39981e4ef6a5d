#include "server/server.hpp"

#include <arpa/inet.h>
#include <sys/socket.h>

#include <algorithm>

#include "base/names/name_matching.hpp"
#include "base/text.hpp"
#include "platform/files.hpp"

namespace thalweg {
namespace {

bool has_type(const Json& value, const Json& type) {
  return type == value.type_name() || (type == "integer" && value.is_number_integer());
}

// Implements the subset of JSON Schema that the responses in openapi.json use.
void expect_matches_schema(const Json& value, const Json& schema, const std::string& location) {
  if (schema.contains("$ref")) {
    const Json::json_pointer pointer(schema["$ref"].get<std::string>().substr(1));
    return expect_matches_schema(value, get_openapi_spec().at(pointer), location);
  }
  const Json& types = schema.at("type");
  EXPECT_TRUE(std::any_of(types.begin(), types.end(), [&](const Json& type) {
    return has_type(value, type);
  })) << location;
  EXPECT_TRUE(!schema.contains("enum") ||
              std::ranges::contains(schema["enum"].get<std::vector<Json>>(), value))
      << location;
  for (const Json& item : value.is_array() ? value : Json())
    expect_matches_schema(item, schema.at("items"), location);
  if (!value.is_object()) return;
  for (const Json& name : schema.value("required", Json()))
    EXPECT_TRUE(value.contains(name)) << location << name;
  for (const auto& [name, member] : value.items()) {
    const Json member_schema = schema.value("properties", Json::object())
                                   .value(name, schema.value("additionalProperties", Json()));
    EXPECT_NE(member_schema, false) << location << " has " << name;
    if (member_schema.is_object())
      expect_matches_schema(member, member_schema, fmt::format("{}.{}", location, name));
  }
}

void expect_matches_openapi(const std::string& method, const std::string& target,
                            const HttpResponse& response) {
  if (!response.head.contains("application/json")) return;
  const Json* response_spec =
      response.status >= 400 ? &get_openapi_spec()["components"]["responses"]["Refusal"] : nullptr;
  for (const auto& [path, methods] : get_openapi_spec()["paths"].items()) {
    const auto segment_matches = [](const std::string& pattern_segment,
                                    const std::string& request_segment) {
      return pattern_segment.starts_with('{') || pattern_segment == request_segment;
    };
    if (response_spec == nullptr &&
        std::ranges::equal(split("/api" + path, '/'), split(split(target, '?')[0], '/'),
                           segment_matches))
      response_spec =
          &methods.at(normalize_name(method)).at("responses").at(std::to_string(response.status));
  }
  ASSERT_NE(response_spec, nullptr) << target << " is not described";
  expect_matches_schema(response.parse_json(),
                        response_spec->at("content").at("application/json").at("schema"), target);
}

}  // namespace

const Json& get_openapi_spec() {
  static const Json file =
      Json::parse(platform::read_bytes(THALWEG_SOURCE_DIR "/apps/server/openapi.json"));
  return file;
}

void expect_http_error(const HttpResponse& response, int status,
                       const std::string& expected_substring) {
  EXPECT_EQ(response.status, status) << response.body;
  EXPECT_THAT(response.parse_json().value("error", ""), testing::HasSubstr(expected_substring));
}

void ServerTest::TearDown() {
  server.reset();
  ProgramTest::TearDown();
}

void ServerTest::start_server(const std::string& options, const std::string& shell_setup) {
  server.reset();
  write_text("server.log", "");
  server.emplace(test_directory, "serve --port 0 --workspace space 2>server.log " + options,
                 shell_setup);
  if (!wait_until([&] { return read_text("server.log").ends_with('\n'); }))
    throw std::runtime_error("no server");
  const std::string log = read_text("server.log");
  constexpr std::string_view address = "http://127.0.0.1:";
  if (!log.contains(address)) throw std::runtime_error(log);
  port = std::stoi(log.substr(log.find(address) + address.size()));
  constexpr std::string_view parameter = "?token=";
  const std::string first_line = split(log, '\n').front();
  const std::size_t position = first_line.find(parameter);
  token = position == std::string::npos ? "" : first_line.substr(position + parameter.size());
}

int ServerTest::open_connection() const {
  const int socket_fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  EXPECT_EQ(::connect(socket_fd, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  return socket_fd;
}

std::string ServerTest::send_raw(const std::string& bytes) const {
  const int socket_fd = open_connection();
  send(socket_fd, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  shutdown(socket_fd, SHUT_WR);
  std::string raw_response;
  std::array<char, 1 << 16> buffer;
  for (ssize_t size = 0; (size = recv(socket_fd, buffer.data(), buffer.size(), 0)) > 0;)
    raw_response.append(buffer.data(), size);
  close(socket_fd);
  return raw_response;
}

std::string ServerTest::format_upload_head(std::size_t byte_count) const {
  return fmt::format(
      "POST /api/files?name=a.csv HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {}\r\n"
      "Content-Length: {}\r\n\r\n",
      token, byte_count);
}

HttpResponse ServerTest::send_request(const std::string& method, const std::string& target,
                                      const std::string& body, Record headers) const {
  headers.emplace("Host", fmt::format("127.0.0.1:{}", port));
  if (!token.empty()) headers.emplace("Authorization", "Bearer " + token);
  if (!headers.contains("Transfer-Encoding"))
    headers.emplace("Content-Length", std::to_string(body.size()));
  std::string request = fmt::format("{} {} HTTP/1.1\r\n", method, target);
  for (const auto& [name, value] : headers) request += fmt::format("{}: {}\r\n", name, value);
  const std::string raw_response = send_raw(request + "\r\n" + body);
  const std::size_t end = raw_response.find("\r\n\r\n");
  HttpResponse response{std::stoi(raw_response.substr(raw_response.find(' '))),
                        raw_response.substr(0, end), raw_response.substr(end + 4)};
  expect_matches_openapi(method, target, response);
  return response;
}

std::string ServerTest::upload_file(const std::string& name) const {
  return send_request("POST", "/api/files?name=" + name, read_text(name)).parse_json().at("id");
}

std::string ServerTest::submit_study(const Json& options, const std::string& file) const {
  const HttpResponse response =
      post_json("/api/studies", {{"files", {upload_file(file)}}, {"options", options}});
  EXPECT_EQ(response.status, 202) << response.body;
  return "/api/studies/" + response.parse_json().at("id").get<std::string>();
}

std::string ServerTest::submit_long_study() const {
  return submit_study({{"target", "COD"}, {"split", "random:0.7"}, {"repeats", 1000}});
}

Json ServerTest::wait_for_job(const std::string& job_url) const {
  Json job_status;
  EXPECT_TRUE(wait_until([&] {
    return (job_status = get_json(job_url))["state"] != "queued" &&
           job_status["state"] != "running";
  }));
  return job_status;
}

std::string ServerTest::run_study(const Json& options, const std::string& file) const {
  std::string job_url = submit_study(options, file);
  const Json job_status = wait_for_job(job_url);
  EXPECT_EQ(job_status["state"], "done") << job_status["messages"];
  return job_url;
}

}  // namespace thalweg
