#include "io/formats/xml.hpp"

#include <expat.h>

#include <charconv>
#include <cstdint>
#include <exception>

#include "base/error.hpp"

namespace thalweg::io {
namespace {

std::string_view strip_namespace_prefix(const char* name) {
  const char* end = name;
  while (*end != '\0') {
    if (*end++ == ':') name = end;
  }
  return {name, end};
}

// Exceptions must not unwind through Expat, a C library, so they are stored in `pending_exception`.
struct ExpatContext {
  XmlReader& reader;
  XML_Parser parser;
  std::string_view source;
  std::size_t depth = 0;
  XML_Index parsed_bytes = 0;  // The byte offset of the last tag or text.
  std::exception_ptr pending_exception;

  static void invoke_guarded(void* user_data, auto handler) {
    auto& context = *static_cast<ExpatContext*>(user_data);
    context.parsed_bytes = XML_GetCurrentByteIndex(context.parser);
    try {
      if (!context.pending_exception) handler(context);
    } catch (...) {
      context.pending_exception = std::current_exception();
      XML_StopParser(context.parser, XML_FALSE);
    }
  }
  static void handle_start_element(void* user_data, const char* name, const char** attributes) {
    invoke_guarded(user_data, [&](ExpatContext& state) {
      check_count(state.source, ++state.depth, max_xml_depth, "levels of XML");
      state.reader.on_start_element(strip_namespace_prefix(name), {attributes});
    });
  }
  static void handle_end_element(void* user_data, const char* name) {
    invoke_guarded(user_data, [&](ExpatContext& state) {
      --state.depth;
      state.reader.on_end_element(strip_namespace_prefix(name));
    });
  }
  static void handle_text(void* user_data, const char* fragment, int size) {
    invoke_guarded(user_data,
                   [&](ExpatContext& state) { state.reader.on_text({fragment, fragment + size}); });
  }
  // Rejects an internal DTD subset. No spreadsheet writes one, and its entities and default
  // attributes can expand without bound.
  static void handle_doctype(void* user_data, const char*, const char*, const char*,
                             int has_definitions) {
    invoke_guarded(user_data, [&](ExpatContext& state) {
      if (has_definitions != 0)
        throw_input_error("{} has XML that defines its own terms. Open it and save it again.",
                          state.source);
    });
  }
};

}  // namespace

std::string_view XmlAttributes::operator[](std::string_view name) const {
  for (const char** pair = pairs; *pair != nullptr; pair += 2) {
    if (strip_namespace_prefix(pair[0]) == name) return pair[1];
  }
  return {};
}

std::size_t XmlAttributes::get_unsigned(std::string_view name, std::size_t default_value) const {
  const std::string_view digits = (*this)[name];
  std::uint32_t value = default_value;
  std::from_chars(digits.begin(), digits.end(), value);
  return value;
}

void XmlReader::read(ZipArchive& archive, const std::string& member) {
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate(nullptr),
                                                                       XML_ParserFree);
  ExpatContext context{*this, parser.get(), archive.source()};
  XML_SetUserData(parser.get(), &context);
  XML_SetElementHandler(parser.get(), ExpatContext::handle_start_element,
                        ExpatContext::handle_end_element);
  XML_SetCharacterDataHandler(parser.get(), ExpatContext::handle_text);
  XML_SetStartDoctypeDeclHandler(parser.get(), ExpatContext::handle_doctype);
  XML_Index submitted_bytes = 0;
  const auto parse = [&](std::string_view block) {
    // Expat buffers an unfinished tag, and rescans it for each block.
    check_count(archive.source(), submitted_bytes - context.parsed_bytes, max_xml_tag_bytes,
                "bytes in an XML tag");
    submitted_bytes += std::ssize(block);
    const int size = static_cast<int>(block.size());
    if (XML_Parse(parser.get(), block.begin(), size, block.empty()) == XML_STATUS_OK) return;
    if (context.pending_exception) std::rethrow_exception(context.pending_exception);
    throw_input_error("{} is damaged ({} in {}). Open it and save it again.", archive.source(),
                      XML_ErrorString(XML_GetErrorCode(parser.get())), member);
  };
  archive.stream_member(member, parse);
  parse({});
}

}  // namespace thalweg::io
