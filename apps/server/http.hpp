#pragma once

#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"

namespace thalweg::server {

using StringList = std::vector<std::string>;

// An error that becomes a response with HTTP status `status`. An InputError becomes status 400.
struct HttpError : std::runtime_error {
  HttpError(int status_code, Diagnostic error)
      : runtime_error(format_message(error)), status(status_code), diagnostic(std::move(error)) {}
  // For an error that its status identifies. Its code is "http_error".
  HttpError(int status_code, const std::string& message)
      : HttpError(status_code,
                  make_diagnostic({"http_error", "{message}"}, {{"message", message}})) {}

  int status;
  Diagnostic diagnostic;
};

struct Request {
  std::string_view method;
  StringList path;  // Percent-decoded segments.
  std::map<std::string, std::string> query;
  std::string_view local_address;  // The server's IP address on this connection.
  // Returns the value of the header `name`, or an empty string.
  std::function<std::string_view(const char* name)> get_header;
  // Reads and returns the body, which is not read until this call. Throws HttpError 413 if it
  // exceeds `max_bytes`.
  std::function<std::string(std::size_t max_bytes)> read_body;
};

struct Response {
  int status = 200;
  std::string body;
  std::string_view content_type = "application/json";
  std::map<std::string_view, std::string> headers;
};

// Returns a response whose JSON body has the members "error", "code" and "arguments".
Response make_error_response(const HttpError& error);

std::string percent_encode(std::string_view text);

class Listener {
 public:
  static constexpr std::size_t max_connection_count = 200;

  // Throws InputError if `address` is invalid or cannot be bound.
  Listener(const std::string& address, int port);
  ~Listener();

  int port() const;
  // Never returns. An exception from `handler` becomes an error response.
  void serve(const std::function<Response(const Request&)>& handler);

 private:
  struct Socket;
  std::unique_ptr<Socket> socket_;
};

}  // namespace thalweg::server
