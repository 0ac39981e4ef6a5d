#include "launch.hpp"

#include <fmt/format.h>

#include "api.hpp"
#include "platform/exclusive_access.hpp"
#include "platform/process.hpp"
#include "platform/terminal.hpp"

namespace thalweg::server {
namespace {

std::string format_url(const std::string& host, int port) {
  if (host == "0.0.0.0" || host == "::") return fmt::format("http://localhost:{}/", port);
  return fmt::format("http://{}:{}/", host.contains(':') ? '[' + host + ']' : host, port);
}

}  // namespace

void announce_server(const ServerContext& context) {
  const std::filesystem::path& root = context.workspace.root();
  for (const char* name : {token_file_name, login_page_name}) std::filesystem::remove(root / name);
  std::string url = format_url(context.settings.host, context.listener.port()),
              browser_target = url;
  if (context.settings.token.empty()) {
    url += "?token=" + context.access.get_token();
    // The browser gets a page that redirects, because any user can read a process's arguments.
    browser_target = root / login_page_name;
    try {
      platform::write_private_file(root / token_file_name, context.access.get_token() + '\n');
      platform::write_private_file(
          browser_target,
          fmt::format(R"(<!doctype html><meta http-equiv="refresh" content="0;url={0}">)"
                      R"(<title>Thalweg</title><a href="{0}">Open Thalweg</a>)",
                      url));
    } catch (const std::system_error& error) {
      // Start even on a full disk, since the server is needed to delete studies. The printed URL
      // still works.
      fmt::print(stderr, "thalweg: {}\n", error.what());
    }
  }
  fmt::print(stderr, "Thalweg is at {}\nIts studies are kept in {}. Press Ctrl+C to stop.\n", url,
             root.string());
  // A failure is ignored, because the URL has been printed.
  if (!context.settings.no_browser && platform::is_terminal(stderr))
    platform::spawn_detached({"xdg-open", browser_target});
}

}  // namespace thalweg::server
