#include "logging/event.hpp"

#include <gmock/gmock.h>

#include "base/error.hpp"

namespace thalweg::logging {
namespace {

constexpr DiagnosticKind bad_cell{"bad_cell", "\"{cell}\" is invalid."};

TEST(Event, RoundTripsProgress) {
  const auto progress = std::get<ProgressEvent>(parse_event(serialize_event(ProgressEvent{3, 10})));
  EXPECT_EQ(progress.completed_step_count, 3);
  EXPECT_EQ(progress.step_count, 10);
}

TEST(Event, RoundTripsErrorWithBracesAndLineBreakOnOneLine) {
  const Diagnostic expected = make_diagnostic(bad_cell, {{"cell", "{0}\n}"}});
  const std::string line = serialize_event(ErrorEvent{expected});
  EXPECT_FALSE(line.contains('\n'));
  const Diagnostic actual = std::get<ErrorEvent>(parse_event(line)).diagnostic;
  EXPECT_TRUE(actual.is(bad_cell));
  EXPECT_EQ(actual.arguments, expected.arguments);
  EXPECT_EQ(format_message(actual), format_message(expected));
}

TEST(Event, ReplacesInvalidUtf8) {
  const Event event = parse_event(serialize_event(MessageEvent{make_note("a\xff")}));
  EXPECT_EQ(format_message(std::get<MessageEvent>(event).diagnostic), "a\uFFFD");
}

TEST(Event, ParsesAnyOtherLineAsNote) {
  for (const char* line : {"a library's warning", "42", R"({"event": "progress"})", "{"})
    EXPECT_EQ(std::get<MessageEvent>(parse_event(line)).diagnostic, make_note(line));
}

TEST(Event, KeepsTheCodeOfAnInputError) {
  EXPECT_TRUE(get_diagnostic(InputError(make_diagnostic(bad_cell, {{"cell", 1}}))).is(bad_cell));
  EXPECT_EQ(get_diagnostic(std::runtime_error("disk full")).code, "system_error");
}

}  // namespace
}  // namespace thalweg::logging
