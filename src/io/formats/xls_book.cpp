#include "io/formats/xls_book.hpp"

namespace thalweg::io {

XlsBook read_xls_book(BiffCursor& cursor) {
  using enum BiffRecord;
  XlsBook book;
  if (cursor.read_next_record() != start_of_substream) cursor.throw_corrupt_file();
  cursor.has_unicode = cursor.read_integer(2) >= 0x600;
  for (BiffRecord type = cursor.read_next_record(); type != end_of_substream;
       type = cursor.read_next_record()) {
    if (type == password) cursor.throw_corrupt_file();
    if (type == date_system) book.styles.uses_1904_epoch = cursor.read_integer(2) != 0;
    if (type == style) book.styles.add_style(cursor.read_integer(4) >> 16);
    if (type == number_format) {
      const std::size_t id = cursor.read_integer(2);
      book.styles.add_format(id, cursor.read_string(cursor.has_unicode ? 2 : 1));
    } else if (type == sheet_name) {
      book.sheets.push_back({cursor.read_integer(4), cursor.read_integer(1) != 0,
                             cursor.read_integer(1) == 0, cursor.read_string(1)});
    } else if (type == shared_strings) {
      for (std::size_t count = cursor.read_integer(8) >> 32; count > 0; --count)
        book.strings.push_back(cursor.read_string(2));
    }
  }
  return book;
}

}  // namespace thalweg::io
