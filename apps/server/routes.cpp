#include <algorithm>

#include "api.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "launch.hpp"
#include "platform/termination.hpp"

namespace thalweg::server {

std::string_view app_page();
std::string_view app_script();
std::string_view app_style();
std::string_view app_icon();
std::string_view openapi_file();

namespace {

struct Route {
  Route(std::string_view http_method, std::string_view pattern,
        std::function<Handler> route_handler)
      : method(http_method),
        path(split(pattern.substr(1), '/')),
        handler(std::move(route_handler)) {}

  bool matches_path(const Request& request) const {
    return std::ranges::equal(
        path, request.path,
        [](const std::string& pattern_segment, const std::string& request_segment) {
          return pattern_segment.starts_with('{') || pattern_segment == request_segment;
        });
  }

  std::string_view method;
  StringList path;
  std::function<Handler> handler;
};

std::function<Handler> make_static_handler(std::string_view bytes, std::string_view content_type) {
  return [=](ServerContext&, const Request&) -> Response {
    return {200,
            std::string(bytes),
            content_type,
            {{"Content-Security-Policy",
              "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"}}};
  };
}

Response sign_in(ServerContext& context, const Request& request) {
  return {
      .body = "{}\n",
      .headers = {{"Set-Cookie", context.access.format_cookie(request, context.listener.port())}}};
}

std::vector<Route> make_routes() {
  return {{"POST", "/api/studies/{id}/predict", predict},
          {"POST", "/api/studies/{id}/explain", explain},
          {"GET", "/api/studies/{id}/model", describe_model},
          {"GET", "/api/studies/{id}/files/{name}", download_file},
          {"GET", "/api/studies/{id}/figures", download_figures},
          {"POST", "/api/studies/{id}/cancel", cancel_study},
          {"GET", "/api/studies/{id}", get_study},
          {"DELETE", "/api/studies/{id}", delete_study},
          {"GET", "/api/studies", list_studies},
          {"POST", "/api/studies", add_study},
          {"POST", "/api/command", get_command},
          {"POST", "/api/inspect", inspect_files},
          {"GET", "/api/files", list_files},
          {"POST", "/api/files", add_file},
          {"DELETE", "/api/files/{id}", delete_file},
          {"GET", "/api/analyses", list_analyses},
          {"GET", "/api/options", list_options},
          {"GET", "/api/health", get_health},
          {"POST", "/api/session", sign_in},
          {"GET", "/api/openapi.json", make_static_handler(openapi_file(), "application/json")},
          {"GET", "/", make_static_handler(app_page(), "text/html; charset=utf-8")},
          {"GET", "/app.js", make_static_handler(app_script(), "text/javascript; charset=utf-8")},
          {"GET", "/app.css", make_static_handler(app_style(), "text/css; charset=utf-8")},
          {"GET", "/icon.svg", make_static_handler(app_icon(), "image/svg+xml")}};
}

// A study can be deleted during a request for it. Whichever operation then fails, the response is
// the 404 that a later request would get.
Response call_handler(ServerContext& context, const Route& route, const Request& request) try {
  return route.handler(context, request);
} catch (const std::exception&) {
  if (route.path.size() > 2 && route.path[1] == "studies")
    context.workspace.get_study_directory(get_resource_id(request));
  throw;
}

Response dispatch_request(ServerContext& context, std::span<const Route> routes,
                          const Request& request) {
  context.access.require_same_origin(request);
  if (!request.path.empty() && request.path[0] == "api") context.access.require_token(request);
  StringList allowed_methods;
  for (const Route& route : routes) {
    if (!route.matches_path(request)) continue;
    if (route.method == (request.method == "HEAD" ? "GET" : request.method))
      return call_handler(context, route, request);
    allowed_methods.emplace_back(route.method);
  }
  if (allowed_methods.empty())
    throw HttpError(404, "There is nothing here. /api/openapi.json lists what there is.");
  Response response =
      make_error_response({405, fmt::format("Use {} here.", join(allowed_methods, " or "))});
  response.headers["Allow"] = join(allowed_methods);
  return response;
}

}  // namespace

ConcurrencySlot::ConcurrencySlot(ServerContext& context)
    : used_slot_count_(context.used_slot_count) {
  if (++used_slot_count_ <= max_slot_count) return;
  --used_slot_count_;
  throw HttpError(503, fmt::format("The server is already working on {} files. Try again shortly.",
                                   max_slot_count));
}

void serve(Settings settings) {
  constexpr const char* token_variable = "THALWEG_TOKEN";
  if (const char* token = std::getenv(token_variable); token != nullptr && settings.token.empty())
    settings.token = token;
  unsetenv(token_variable);
  ServerContext context(settings);
  // Exiting immediately is safe: all persistent state is already on disk, and jobs are killed with
  // the server.
  platform::exit_on_termination_signal();
  announce_server(context);
  const std::vector<Route> routes = make_routes();
  context.listener.serve(
      [&](const Request& request) { return dispatch_request(context, routes, request); });
}

}  // namespace thalweg::server
