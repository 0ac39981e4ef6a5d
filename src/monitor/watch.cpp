#include "monitor/watch.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "features/temporal/duration.hpp"
#include "monitor/prediction_writer.hpp"
#include "monitor/stream_predictor.hpp"
#include "table/time_zone.hpp"

namespace thalweg::monitor {
namespace {

// Returns the schema of a lab file. It needs only the time and group columns, which select the
// model.
InputSchema make_lab_schema(InputSchema schema, const pipeline::Model& model) {
  std::erase_if(schema.required_columns, [&](const features::FeatureEncoder& required_column) {
    return !std::ranges::contains(model.group_columns, required_column.header);
  });
  schema.uses_times = true;
  return schema;
}

struct ParsedSource {
  ParsedSource(const std::string& path, InputSchema schema, const io::ReadOptions& options,
               const LogCallback& log_message)
      : source(path), parser(std::move(schema), options, source.name(), log_message) {}

  void read(const FeedParser::RowCallback& on_rows) { parser.read(source.read(), on_rows); }

  LineSource source;
  FeedParser parser;
};

class WatchLoop {
 public:
  WatchLoop(std::span<const pipeline::Model> models, const WatchOptions& options,
            const WatchCallbacks& callbacks)
      : models_(models),
        options_(options),
        callbacks_(callbacks),
        schema_(InputSchema::from_models(models)),
        log_message_([this](const Diagnostic& message) {
          is_catching_up_ ? void() : callbacks_.log_message(message);
        }),
        predictor_(models, schema_,
                   {options.stuck_after, options.drift_after,
                    features::parse_duration(options.lab_window, "--lab-window"), schema_.horizon,
                    log_message_}),
        sample_source_(options.feed, schema_, options.read, log_message_),
        is_catching_up_(options.new_only) {
    if (options.lab.empty()) return;
    io::ReadOptions lab_options = options.read;
    lab_options.time = io::ReadOptions{}.time;  // --time names a column of the feed.
    lab_source_.emplace(options.lab, make_lab_schema(schema_, models.front()), lab_options,
                        callbacks.log_message);
  }

  void run() {
    while (callbacks_.should_continue() && !sample_source_.source.has_ended()) {
      if (writer_) read_lab();
      sample_source_.read([this](const ParsedRows& rows) {
        if (!utc_offset_) utc_offset_ = table::get_first_utc_offset(rows.table);
        process_rows(convert_to_feed_clock(rows));
      });
      if (writer_) callbacks_.write(writer_->take_output());
      if (!sample_source_.source.is_idle()) continue;
      is_catching_up_ = false;
      sample_source_.source.wait();
    }
    sample_source_.parser.require_header_found();
    read_lab();
    predictor_.log_summary();
    if (const std::size_t count = sample_source_.parser.get_skipped_line_count())
      log_message_(make_diagnostic({"skipped_line_total", "Passed over {lines} in all."},
                                   {{"lines", format_count(count, "line")}}));
  }

 private:
  // Converts all times that have a UTC offset to the first offset seen in the feed.
  ParsedRows convert_to_feed_clock(ParsedRows rows) const {
    if (utc_offset_) table::convert_to_utc_offset(rows.table, *utc_offset_);
    std::erase_if(rows.table.columns, [](const table::Column& column) {
      return column.header == table::time_zone_header;
    });
    return rows;
  }

  void read_lab() {
    if (!lab_source_) return;
    do {
      lab_source_->read([this](const ParsedRows& rows) {
        predictor_.record_results(convert_to_feed_clock(rows));
      });
    } while (!lab_source_->source.is_idle());
  }

  void process_rows(const ParsedRows& rows) {
    const bool is_json =
        options_.format == "auto" ? sample_source_.parser.is_json() : options_.format == "json";
    if (!writer_) {
      predictor_.register_stations(rows);
      read_lab();
      writer_.emplace(models_, rows.table, schema_.horizon, is_json);
    }
    predictor_.process_samples(rows, [&](RowIndex row, const auto&... line) {
      if (!is_catching_up_) writer_->add_prediction(rows.table, row, line...);
    });
  }

  std::span<const pipeline::Model> models_;
  const WatchOptions& options_;
  const WatchCallbacks& callbacks_;
  const InputSchema schema_;
  LogCallback log_message_;
  StreamPredictor predictor_;
  ParsedSource sample_source_;
  std::optional<ParsedSource> lab_source_;
  std::optional<PredictionWriter> writer_;
  std::optional<double> utc_offset_;
  bool is_catching_up_;
};

}  // namespace

std::vector<Option> get_options(WatchOptions& options) {
  std::vector<Option> definitions{
      {"lab", &options.lab,
       "A file of lab results, with their sampling times, which is followed as it grows."},
      {"lab_window", &options.lab_window,
       "How long before its sample a prediction may be, and still be scored by a lab result."},
      {"new_only", &options.new_only,
       "Write nothing for the rows that FILE already has. They still serve as history."},
      {"format",
       &options.format,
       "What to write; auto: JSON lines for JSON lines, and otherwise CSV.",
       {},
       {"auto", "csv", "json"}},
      {"stuck_after", &options.stuck_after,
       "The fewest equal readings in a row that show a stuck sensor.", at_least(2)},
      {"drift_after", &options.drift_after,
       "How many unusual readings in a row show drift. More are needed where usual ones come "
       "between.",
       at_least(2)}};
  const std::vector<Option> read_options = io::get_options(options.read);
  for (const char* name : {"date_order", "time", "time_zone", "decimal", "missing", "encoding"})
    definitions.push_back(find_option(read_options, name, "reading"));
  return definitions;
}

void watch(std::span<const pipeline::Model> models, const WatchOptions& options,
           const WatchCallbacks& callbacks) {
  if (options.new_only && options.feed == "-")
    throw_input_error(
        "--new-only is for a file. Name one, as in: thalweg watch MODEL logger.csv --new-only");
  if (options.lab == "-" && options.feed == "-")
    throw_input_error("--lab: standard input is already the feed. Name a file for one of them.");
  WatchLoop(models, options, callbacks).run();
}

}  // namespace thalweg::monitor
