#include "url.hpp"

#include <uriparser/Uri.h>

#include <algorithm>
#include <memory>

#include "base/error.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"

namespace thalweg::server {
namespace {

std::string decode_path_segment(std::string segment) {
  segment.resize(uriUnescapeInPlaceA(segment.data()) - segment.data());
  return segment;
}

std::map<std::string, std::string> parse_query(std::string_view query) {
  UriQueryListA* first = nullptr;
  if (uriDissectQueryMallocA(&first, nullptr, query.data(), query.data() + query.size()) !=
      URI_SUCCESS)
    throw std::bad_alloc();
  const std::unique_ptr<UriQueryListA, void (*)(UriQueryListA*)> owner(first, uriFreeQueryListA);
  std::map<std::string, std::string> parameters;
  for (const UriQueryListA* item = first; item != nullptr; item = item->next)
    parameters[item->key] = item->value != nullptr ? item->value : "";
  return parameters;
}

}  // namespace

std::string percent_encode(std::string_view text) {
  std::string encoded(3 * text.size(), '\0');
  encoded.resize(
      uriEscapeExA(text.data(), text.data() + text.size(), encoded.data(), URI_FALSE, URI_FALSE) -
      encoded.data());
  return encoded;
}

// The target is not validated against RFC 3986, because clients such as curl send non-ASCII file
// names unencoded.
void parse_request_target(std::string_view target, Request& request) {
  if (!target.starts_with('/')) throw_input_error("The request target must begin with /.");
  // uriparser returns C strings, which a null character would silently truncate.
  if (target.contains("%00")) throw_input_error("The request target must not contain %00.");
  const std::size_t query_start = std::min(target.find('?'), target.size());
  request.path = map_to_vector(split(target.substr(1, query_start - 1), '/'), decode_path_segment);
  if (query_start < target.size()) request.query = parse_query(target.substr(query_start + 1));
}

}  // namespace thalweg::server
