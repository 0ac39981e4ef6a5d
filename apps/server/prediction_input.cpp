#include "prediction_input.hpp"

#include "base/error.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "inference/sample_files.hpp"
#include "json.hpp"

namespace thalweg::server {
namespace {

constexpr std::size_t max_row_keys = 1000, max_joined_files = 8, max_request_cells = 20'000'000,
                      max_unthrottled_body_bytes = 1 << 16;

void require_row_limit(std::size_t row_count, std::size_t max_rows) {
  if (row_count <= max_rows) return;
  throw HttpError(
      413,
      fmt::format("{} rows are past the limit of {}. Give them in parts, or use the command line.",
                  row_count, max_rows));
}

table::Table parse_json_rows(const LoadedModel& loaded_model, const Json& json_rows,
                             std::size_t max_rows) {
  const auto is_object = [](const Json& row) {
    return row.is_object() && row.size() <= max_row_keys;
  };
  if (!json_rows.is_array() || json_rows.empty() ||
      !std::all_of(json_rows.begin(), json_rows.end(), is_object))
    throw_input_error(
        R"("rows" must be a list of objects of up to {} values, as in [{{"pH": 7.2}}].)",
        max_row_keys);
  require_row_limit(json_rows.size(), max_rows);
  StringList headers;
  monitor::RawRows rows;
  for (const Json& object : json_rows) {
    monitor::NamedCells row = monitor::extract_cells(object);
    rows.line_numbers.push_back(rows.line_numbers.size() + 1);
    if (!rows.cells.empty() && row.headers != headers)
      throw_input_error("Row {} has other names than row 1. Give null for a value that is missing.",
                        rows.line_numbers.back());
    headers = std::move(row.headers);
    rows.cells.push_back(std::move(row.cells));
  }
  const auto reader = loaded_model.get_reader(headers);
  monitor::ParsedRows parsed = reader->read(rows);
  parsed.table.notes = reader->notes();
  for (const monitor::ParseError& parse_error : parsed.errors) {
    const std::string location =
        rows.cells.size() == 1 ? parse_error.name
                               : fmt::format("Row {}, {}", parse_error.row + 1, parse_error.name);
    if (!parse_error.is_out_of_range)
      throw_input_error("{}: \"{:.100}\" cannot be read. Correct it.", location, parse_error.text);
    parsed.table.notes.push_back(make_diagnostic(
        {"impossible_input_ignored", "{location}: {cell} cannot occur, and was left out."},
        {{"location", location}, {"cell", parse_error.text}}));
  }
  return monitor::add_self_joined_features(loaded_model.models, loaded_model.input_schema,
                                           std::move(parsed.table));
}

// Parses the files in a subprocess first, so that an oversized or malicious file is never parsed in
// the server process.
void validate_files_in_subprocess(const ServerContext& context, const JobOptions& job_options,
                                  std::size_t max_rows) {
  StringList arguments = job_options.build_arguments();
  arguments.emplace_back("--json");
  // Only the table's size is needed, so any date order will do.
  if (job_options.dataset_options().read.date_order == "auto")
    arguments.emplace_back("--date-order=dmy");
  if (job_options.dataset_options().read.duplicates == "auto")
    arguments.emplace_back("--duplicates=keep");
  const Json inspection = Json::parse(context.subprocess_runner.capture_output(arguments));
  require_row_limit(inspection["rows"],
                    std::min(max_rows, max_request_cells /
                                           std::max<std::size_t>(inspection["columns"].size(), 1)));
}

table::Table read_uploaded_files(const ServerContext& context, const LoadedModel& loaded_model,
                                 const Json& body) {
  const JobOptions job_options(parse_job_request(body, "inspect"), context.workspace);
  validate_files_in_subprocess(context, job_options, context.settings.max_rows);
  inference::SampleOptions options{job_options.dataset_options().read};
  std::vector<UploadLease> join_leases;
  for (const std::string& id :
       body.contains("join") ? parse_string_list(body["join"], "join") : StringList{}) {
    if (options.join.size() == max_joined_files)
      throw_input_error("\"join\" takes at most {} files.", max_joined_files);
    const UploadLease& joined_file = join_leases.emplace_back(context.workspace.lease_upload(id));
    JobRequest job_request = parse_job_request(body, "inspect");
    job_request.files = {id};
    // The layout options describe the samples' file, and do not apply to a joined table.
    for (const char* name : {"sheet", "header_row", "transpose", "long", "time"})
      job_request.options.erase(name);
    validate_files_in_subprocess(context, JobOptions(job_request, context.workspace),
                                 max_request_cells);
    options.join.push_back(joined_file->path);
  }
  return inference::read_samples(loaded_model.models, job_options.dataset_options().data, options);
}

}  // namespace

std::shared_ptr<const LoadedModel> get_loaded_model(ServerContext& context,
                                                    const Request& request) {
  return context.model_cache.get_or_load(
      context.workspace.get_study_file(get_resource_id(request), "model.thalweg"));
}

PredictionInput::PredictionInput(ServerContext& context, const Request& request,
                                 std::size_t max_rows)
    : loaded_model(get_loaded_model(context, request)) {
  static const StringList allowed_keys{"rows", "files", "options", "join", "only"};
  if (parse_number(request.get_header("Content-Length")).value_or(HUGE_VAL) >
      max_unthrottled_body_bytes)
    slot.emplace(context);
  const Json body = parse_json_body(request, max_prediction_body_bytes, allowed_keys);
  const bool has_rows = body.contains("rows");
  if (has_rows == body.contains("files"))
    throw_input_error(R"(The body must have either "rows" or "files".)");
  if (has_rows && (body.contains("options") || body.contains("join")))
    throw_input_error(R"("options" and "join" go with "files", and not with "rows".)");
  if (!has_rows && !slot) slot.emplace(context);
  table = has_rows ? parse_json_rows(*loaded_model, body["rows"], context.settings.max_rows)
                   : read_uploaded_files(context, *loaded_model, body);
  if (body.contains("only")) {
    const Json& row_index = body["only"];
    if (!row_index.is_number_unsigned() || row_index.get<std::size_t>() >= table.row_count())
      throw_input_error("\"only\" must be the index of a sample, from 0 to {}.",
                        table.row_count() - 1);
    table.keep_rows(std::array{row_index.get<RowIndex>()});
  }
  require_row_limit(table.row_count(), max_rows);
}

}  // namespace thalweg::server
