// Input: the XML parts of an xlsx file. They are zipped here, so that their checksums are valid.
#include "harness.hpp"
#include "io/containers.hpp"

void thalweg::fuzz::fuzz_input(std::string_view bytes) {
  io::ZipMembers members{{"[Content_Types].xml", ""}};
  for (const char* name : {"xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/styles.xml",
                           "xl/workbook.xml", "xl/_rels/workbook.xml.rels"}) {
    members.emplace_back(name, fuzz::take_segment(bytes));
  }
  fuzz::fuzz_table(io::make_zip(members, false));
}
