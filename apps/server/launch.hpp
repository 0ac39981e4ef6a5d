// Publishes the URL and token of a new server to the user, scripts and the browser.
#pragma once

namespace thalweg::server {

struct ServerContext;

// Files in the workspace, readable only by its owner. They exist only if the token was generated.
inline constexpr const char *token_file_name = "server-token",
                            *login_page_name = "server-login.html";

// Writes the token file and the login page, prints the URL, and opens it in a browser if stderr is
// a terminal.
void announce_server(const ServerContext& context);

}  // namespace thalweg::server
