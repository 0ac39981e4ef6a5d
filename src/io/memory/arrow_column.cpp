// The format strings and buffer layouts are those of the Arrow C data interface and columnar
// format.
#include "io/memory/arrow_column.hpp"

#include <algorithm>
#include <cstring>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/memory/cell_text.hpp"
#include "io/parse/stored_number.hpp"
#include "io/parse/zone.hpp"

namespace thalweg::io {
namespace {

// Copies the value, because Arrow does not require aligned buffers.
template <class Value>
Value load_value(const ArrowArray& array, std::int64_t index) {
  Value value;
  std::memcpy(&value, static_cast<const char*>(array.buffers[1]) + index * sizeof value,
              sizeof value);
  return value;
}

bool load_bit(const void* bitmap, std::int64_t index) {
  return (static_cast<const std::uint8_t*>(bitmap)[index / 8] >> index % 8 & 1) != 0;
}

bool is_valid_element(const ArrowArray& array, std::int64_t index) {
  return array.buffers[0] == nullptr || load_bit(array.buffers[0], index);
}

template <class Offset>
std::string_view load_string(const ArrowArray& array, std::int64_t index) {
  const auto* const data = static_cast<const char*>(array.buffers[2]);
  return {data + load_value<Offset>(array, index), data + load_value<Offset>(array, index + 1)};
}

std::string_view load_string_view(const ArrowArray& array, std::int64_t index) {
  // A string of up to 12 bytes is stored in place of the last three members.
  struct View {
    std::int32_t length, prefix, buffer_index, offset;
  };
  const auto view = load_value<View>(array, index);
  const char* const data =
      view.length <= 12
          ? static_cast<const char*>(array.buffers[1]) + index * sizeof view + sizeof view.length
          : static_cast<const char*>(array.buffers[2 + view.buffer_index]) + view.offset;
  return {data, data + view.length};
}

// Calls `visit` with a zero of the integer type of `format`. Returns false for any other format.
bool visit_integer_type(std::string_view format, const auto& visit) {
  switch (format.size() == 1 ? format[0] : 0) {
    case 'c':
      visit(std::int8_t{});
      break;
    case 'C':
      visit(std::uint8_t{});
      break;
    case 's':
      visit(std::int16_t{});
      break;
    case 'S':
      visit(std::uint16_t{});
      break;
    case 'i':
      visit(std::int32_t{});
      break;
    case 'I':
      visit(std::uint32_t{});
      break;
    case 'l':
      visit(std::int64_t{});
      break;
    case 'L':
      visit(std::uint64_t{});
      break;
    default:
      return false;
  }
  return true;
}

// Converts `ticks` of the Arrow time unit `unit` to whole seconds, the resolution of a table.
std::chrono::seconds floor_to_seconds(std::int64_t ticks, char unit) {
  using std::chrono::floor, std::chrono::seconds;
  if (unit == 'm') return floor<seconds>(std::chrono::milliseconds{ticks});
  if (unit == 'u') return floor<seconds>(std::chrono::microseconds{ticks});
  return unit == 'n' ? floor<seconds>(std::chrono::nanoseconds{ticks}) : seconds{ticks};
}

class ArrowColumnReader {
 public:
  ArrowColumnReader(const ArrowSchema& schema, std::span<const ArrowSlice> chunks,
                    ColumnBuilder& builder)
      : schema_(schema), format_(schema.format), chunks_(chunks), builder_(builder) {}

  void append_all() {
    if (schema_.dictionary != nullptr) return append_dictionary_values();
    if (format_ == "n") return append_nulls();
    if (format_ == "b") return append_booleans();
    if (format_ == "f") return append_floats<float>();
    if (format_ == "g") return append_floats<double>();
    if (format_ == "u") return append_elements(chunks_, load_string<std::int32_t>);
    if (format_ == "U") return append_elements(chunks_, load_string<std::int64_t>);
    if (format_ == "vu") return append_elements(chunks_, load_string_view);
    if (format_.starts_with("d:")) return append_decimals();
    if (format_ == "tdD") return append_dates();
    if (format_ == "tdm") return append_local_timestamps('m');
    if (format_ == "tts" || format_ == "ttm") return append_times_of_day<std::int32_t>();
    if (format_ == "ttu" || format_ == "ttn") return append_times_of_day<std::int64_t>();
    if (format_.starts_with("ts") && format_.size() == 4)
      return append_local_timestamps(format_[2]);
    if (format_.starts_with("ts") && format_.size() > 4) return append_zoned_timestamps();
    if (!visit_integer_type(format_, [&]<class Integer>(Integer) { append_integers<Integer>(); }))
      throw_unsupported_type();
  }

 private:
  void append_elements(std::span<const ArrowSlice> chunks, const auto& format_element) {
    for (const auto& [array, offset, length] : chunks) {
      for (std::int64_t i = offset; i < offset + length; ++i)
        builder_.append(is_valid_element(*array, i) ? format_element(*array, i)
                                                    : std::string_view());
    }
  }

  template <class Value>
  void append_values(const auto& format_value) {
    append_elements(chunks_, [&](const ArrowArray& array, std::int64_t i) {
      return format_value(load_value<Value>(array, i));
    });
  }

  // Returns whether `predicate` holds for each value that is not null.
  template <class Value>
  bool holds_for_all(const auto& predicate) const {
    for (const auto& [array, offset, length] : chunks_) {
      for (std::int64_t i = offset; i < offset + length; ++i) {
        if (is_valid_element(*array, i) && !predicate(load_value<Value>(*array, i))) return false;
      }
    }
    return true;
  }

  // The null type has no buffers.
  void append_nulls() {
    for (const ArrowSlice& chunk : chunks_) {
      for (std::int64_t i = 0; i < chunk.length; ++i) builder_.append({});
    }
  }

  void append_booleans() {
    append_elements(chunks_, [](const ArrowArray& array, std::int64_t i) {
      return std::string_view(load_bit(array.buffers[1], i) ? "True" : "False");
    });
  }

  template <class Integer>
  void append_integers() {
    append_values<Integer>([&](Integer value) { return format_integer_cell(value, buffer_); });
  }

  template <class Float>
  void append_floats() {
    const bool is_integer_column = holds_for_all<Float>(is_integer_or_nan);
    append_values<Float>(
        [&](Float value) { return format_float_cell(value, is_integer_column, buffer_); });
  }

  // The format is "d:PRECISION,SCALE", with an optional bit width, which must be 128.
  void append_decimals() {
    __extension__ using Int128 = __int128;
    const std::vector<std::string> parameters = split(format_.substr(2), ',');
    if (parameters.size() != 2 && (parameters.size() != 3 || parameters[2] != "128"))
      throw_unsupported_type();
    const int scale = std::stoi(parameters[1]);
    std::string text;
    append_values<Int128>([&](Int128 value) {
      text = fmt::format("{:0{}}", value, std::max(scale, 0) + (value < 0 ? 2 : 1));
      if (scale > 0) text.insert(text.size() - scale, ".");
      if (scale < 0) text.append(-scale, '0');
      mark_stored_number(text);
      return std::string_view(text);
    });
  }

  void append_dates() {
    append_values<std::int32_t>([&](std::int32_t days) {
      return format_date_cell(std::chrono::local_days{std::chrono::days{days}}, buffer_);
    });
  }

  template <class Ticks>
  void append_times_of_day() {
    append_values<Ticks>([&](Ticks ticks) {
      return format_time_of_day_cell(floor_to_seconds(ticks, format_[2]), buffer_);
    });
  }

  // A column in which every time is midnight holds dates.
  void append_local_timestamps(char unit) {
    const bool has_only_dates = holds_for_all<std::int64_t>([&](std::int64_t ticks) {
      return (floor_to_seconds(ticks, unit) % std::chrono::days{1}).count() == 0;
    });
    append_values<std::int64_t>([&](std::int64_t ticks) {
      const std::chrono::local_seconds time{floor_to_seconds(ticks, unit)};
      return has_only_dates ? format_date_cell(std::chrono::floor<std::chrono::days>(time), buffer_)
                            : format_timestamp_cell(time, {}, buffer_);
    });
  }

  // The format is "tsUNIT:ZONE", and the values are in UTC.
  void append_zoned_timestamps() {
    const std::optional<TimeZone> zone = TimeZone::parse_identifier(format_.substr(4));
    if (!zone) {
      throw_input_error("Column \"{}\" has the unknown time zone \"{}\". Convert it to UTC.",
                        get_column_name(), format_.substr(4));
    }
    std::chrono::sys_info period{};
    append_values<std::int64_t>([&](std::int64_t ticks) {
      const std::chrono::sys_seconds instant{floor_to_seconds(ticks, format_[2])};
      if (instant < period.begin || instant >= period.end) period = zone->get_period(instant);
      const auto offset = std::chrono::round<std::chrono::minutes>(period.offset);
      return format_timestamp_cell(std::chrono::local_seconds{instant.time_since_epoch() + offset},
                                   offset, buffer_);
    });
  }

  // Each chunk has its own dictionary.
  void append_dictionary_values() {
    for (const ArrowSlice& chunk : chunks_) {
      const ArrowArray& dictionary = *chunk.array->dictionary;
      ColumnBuilder label_builder(dictionary.length);
      const ArrowSlice slice{&dictionary, dictionary.offset, dictionary.length};
      append_arrow_cells(*schema_.dictionary, {&slice, 1}, label_builder);
      const StringColumn labels = label_builder.release();
      const auto append_labels = [&]<class Index>(Index) {
        append_elements({&chunk, 1}, [&](const ArrowArray& array, std::int64_t i) {
          return labels[load_value<Index>(array, i)];
        });
      };
      if (!visit_integer_type(format_, append_labels)) throw_unsupported_type();
    }
  }

  std::string_view get_column_name() const { return schema_.name == nullptr ? "" : schema_.name; }

  [[noreturn]] void throw_unsupported_type() const {
    throw_input_error(
        "Column \"{}\" has the unsupported Arrow format \"{}\". Convert it to numbers, text or "
        "times, or drop it.",
        get_column_name(), format_);
  }

  const ArrowSchema& schema_;
  std::string_view format_;
  std::span<const ArrowSlice> chunks_;
  ColumnBuilder& builder_;
  CellBuffer buffer_;
};

}  // namespace

void append_arrow_cells(const ArrowSchema& schema, std::span<const ArrowSlice> chunks,
                        ColumnBuilder& builder) {
  ArrowColumnReader(schema, chunks, builder).append_all();
}

}  // namespace thalweg::io
