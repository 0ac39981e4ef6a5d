#include "io/options.hpp"

namespace thalweg::io {

std::vector<Option> get_options(ReadOptions& options) {
  return {
      {"sheet", &options.sheets,
       "A sheet, or a file in a zip, by name or number, or \"all\". Repeat it to stack several."},
      {"header_row", &options.header_row, "The row that names the columns, counting from 1.",
       at_least(1)},
      {"transpose", &options.transpose, "Each column of the file is a sample."},
      {"long", &options.long_columns,
       "The columns PARAMETER,VALUE[,UNIT] of a file with one result a row, or \"no\"."},
      {"dialect", &options.dialect, "A TOML file with a laboratory's headers and codes."},
      {"qualifier", &options.qualifiers,
       "CODE=MEANING for a qualifier code: below, unquantified, above, rejected or keep. Repeat it "
       "for several."},
      {.name = "date_order",
       .field = &options.date_order,
       .help = "The order of day, month and year in dates such as 03/04/21.",
       .choices = {"auto", "dmy", "mdy", "ymd"}},
      {"time", &options.time, "The column that says when each sample was taken."},
      {"time_zone", &options.time_zone,
       "The zone of times that state none, such as UTC+10:00, EST or Europe/Madrid."},
      {.name = "decimal",
       .field = &options.decimal,
       .help = "The decimal mark in numbers such as 1,234.",
       .choices = {"auto", "point", "comma"}},
      {"missing", &options.missing, "A cell's text that means no value. Repeat it for several."},
      {"skip_unreadable", &options.skip_unreadable,
       "Take each cell that is not a number or a time as missing, and list them."},
      {.name = "duplicates",
       .field = &options.duplicates,
       .help = "What to do with rows that repeat an earlier row exactly.",
       .choices = {"auto", "keep", "drop"}},
      {"encoding", &options.encoding, "The encoding of a text file, such as windows-1252."},
  };
}

}  // namespace thalweg::io
