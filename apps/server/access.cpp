#include "access.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "platform/secure_random.hpp"

namespace thalweg::server {
namespace {

constexpr std::size_t min_token_length = 16, generated_token_bytes = 24;
constexpr std::string_view cookie_prefix = "thalweg_token", bearer_prefix = "Bearer ";

// Returns the host name in a Host header: "::1" for "[::1]:8642". The port is ignored, since a
// tunnel changes it.
std::string parse_host_name(std::string_view host) {
  if (host.starts_with('[')) return normalize_name(host.substr(1, host.find(']') - 1));
  return normalize_name(host.substr(0, host.find(':')));
}

// The running time does not depend on where `candidate` and `secret` differ.
bool equals_constant_time(std::string_view candidate, std::string_view secret) {
  std::size_t difference = candidate.size() ^ secret.size();
  for (std::size_t i = 0; i < candidate.size(); ++i)
    difference |= static_cast<unsigned char>(candidate[i] ^ secret[i % secret.size()]);
  return difference == 0;
}

bool is_cookie_character(char character) {
  return character > ' ' && character <= '~' &&
         !std::ranges::contains(std::string_view("\",;\\"), character);
}

}  // namespace

AccessControl::AccessControl(const Settings& settings)
    : allowed_hosts_{"localhost", "127.0.0.1", "::1"},
      token_(settings.token.empty() ? platform::generate_random_hex(generated_token_bytes)
                                    : settings.token) {
  allowed_hosts_.append_range(map_to_vector(settings.allow_host, parse_host_name));
  if (token_.size() < min_token_length || !std::ranges::all_of(token_, is_cookie_character)) {
    throw_input_error(
        "The token must be at least {} letters, digits or signs, and none of \" , ; or \\.",
        min_token_length);
  }
}

void AccessControl::require_same_origin(const Request& request) const {
  const std::string_view host = request.get_header("Host"), origin = request.get_header("Origin");
  const std::string name = parse_host_name(host);
  if (!std::ranges::contains(allowed_hosts_, name) && name != request.local_address) {
    throw HttpError(403,
                    fmt::format("This server does not answer to the name \"{}\". If it should, "
                                "start it with --allow-host.",
                                name));
  }
  // A browser omits Origin when a page only loads a URL, but it still sends Sec-Fetch-Site.
  const std::string_view fetch_site = request.get_header("Sec-Fetch-Site");
  const bool is_cross_site_load =
      !request.path.empty() && (fetch_site == "cross-site" || fetch_site == "same-site");
  const bool is_same_origin = origin.empty() || origin == fmt::format("http://{}", host) ||
                              origin == fmt::format("https://{}", host);
  if (is_cross_site_load || !is_same_origin)
    throw HttpError(403, "Pages of other sites may not use this server.");
}

void AccessControl::require_token(const Request& request) const {
  const std::string_view authorization = request.get_header("Authorization");
  if (authorization.starts_with(bearer_prefix) &&
      equals_constant_time(authorization.substr(bearer_prefix.size()), token_))
    return;
  for (const std::string& cookie : split(request.get_header("Cookie"), ';')) {
    if (cookie.starts_with(cookie_prefix) &&
        equals_constant_time(std::string_view(cookie).substr(cookie.find('=') + 1), token_))
      return;
  }
  throw HttpError(401,
                  "This server needs its token, in the header Authorization: Bearer TOKEN. Unless "
                  "THALWEG_TOKEN was set, it is in the file server-token in the workspace.");
}

std::string AccessControl::format_cookie(const Request& request, int port) const {
  return fmt::format("{}_{}={}; Path=/api; HttpOnly; SameSite=Strict{}", cookie_prefix, port,
                     token_, request.get_header("Origin").starts_with("https:") ? "; Secure" : "");
}

}  // namespace thalweg::server
