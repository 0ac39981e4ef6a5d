// Access control. Binding to loopback is not enough: any web page can send requests to loopback
// (CSRF) or resolve its own host name to it (DNS rebinding).
#pragma once

#include "http.hpp"
#include "settings.hpp"

namespace thalweg::server {

class AccessControl {
 public:
  // Generates a token if `settings` has none. Throws InputError if `settings.token` is invalid.
  explicit AccessControl(const Settings& settings);

  const std::string& get_token() const { return token_; }

  // Throws HttpError 403 if `request` has a Host that is not allowed, or comes from another origin.
  void require_same_origin(const Request& request) const;
  void require_token(const Request& request) const;
  // Returns the Set-Cookie value that stores the token in a browser. Cookies are shared among a
  // host's ports, so the name includes `port` to keep two servers from overwriting each other's
  // cookie.
  std::string format_cookie(const Request& request, int port) const;

 private:
  StringList allowed_hosts_;
  std::string token_;
};

}  // namespace thalweg::server
