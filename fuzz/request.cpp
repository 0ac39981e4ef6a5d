// Input: a request target, a form feed and the body, for the routes that start no subprocess. The
// body is also parsed as a job.json.
#include "api.hpp"

#include "harness.hpp"
#include "json.hpp"
#include "url.hpp"

namespace thalweg::server {

// A stub for http.cpp, so that no socket is opened.
struct Listener::Socket {};
Listener::Listener(const std::string&, int) {}
Listener::~Listener() = default;
int Listener::port() const { return 0; }
void Listener::serve(const std::function<Response(const Request&)>&) {}

namespace {

// The workspace is the parent of the seed studies' directory, and becomes the working directory.
server::ServerContext& get_server_context() {
  static const Settings settings{.workspace = ".."};
  static ServerContext context(settings);
  return context;
}

void dispatch_fuzz_request(const Request& request, std::string_view body) {
  if (request.path.size() != 4) {
    get_command(get_server_context(), request);
  } else if (!Json::parse(body, nullptr, false).contains("files")) {
    (request.path[3] == "explain" ? explain : predict)(get_server_context(), request);
  }
}

}  // namespace
}  // namespace thalweg::server

void thalweg::fuzz::fuzz_input(std::string_view bytes) try {
  server::Request request{.method = "POST", .get_header = [](const char*) { return ""; }};
  server::parse_request_target(fuzz::take_segment(bytes), request);
  request.read_body = [&](std::size_t) { return std::string(bytes); };
  server::parse_job(bytes);
  server::dispatch_fuzz_request(request, bytes);
} catch (const server::HttpError&) {
  return;
}
