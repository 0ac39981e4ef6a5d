// Bindings that receive data frames by the Arrow PyCapsule interface, and make them readable by
// path.
#include <memory>

#include "bindings.hpp"
#include "io/memory/arrow_table.hpp"
#include "io/memory/memory_grid.hpp"
#include "io/source.hpp"
#include "platform/files.hpp"

namespace thalweg::python {
namespace {

using HeaderRows = std::vector<std::vector<std::string>>;

ArrowArrayStream& get_arrow_stream(const py::capsule& capsule) {
  void* const stream = PyCapsule_GetPointer(capsule.ptr(), "arrow_array_stream");
  if (stream == nullptr) throw py::error_already_set();
  return *static_cast<ArrowArrayStream*>(stream);
}

// Shares the buffers of a data frame, without copying them.
class ImportedFrame {
 public:
  ImportedFrame(const py::capsule& stream, HeaderRows subheader_rows)
      : load_grid_([table = std::make_shared<const io::ArrowTable>(get_arrow_stream(stream)),
                    rows = std::move(subheader_rows)] {
          return io::read_record_batches(table->get_schema(), table->get_batches(), rows);
        }) {}

  // Returns the CSV file that is read as this frame is, and its checksum.
  std::pair<py::bytes, std::string> format_csv() const {
    const auto [csv, checksum] = run_without_gil(1, [&] {
      std::string text = io::format_grid_csv(load_grid_());
      std::string text_checksum = platform::compute_checksum(text);
      return std::pair(std::move(text), std::move(text_checksum));
    });
    return {py::bytes(csv), checksum};
  }

  // The parameters are those of io::MemoryTable. Returns the frame's path.
  std::string register_table(std::string path, std::string name, std::string checksum) {
    return registration_
        .emplace(io::MemoryTable{load_grid_, std::move(path), std::move(name), std::move(checksum)})
        .get_path();
  }

  void unregister_table() { registration_.reset(); }

 private:
  std::function<io::CellGrid()> load_grid_;
  std::optional<io::MemoryTableRegistration> registration_;
};

}  // namespace

void bind_frames(py::module_& module) {
  py::class_<ImportedFrame>(module, "ImportedFrame")
      .def(py::init<const py::capsule&, HeaderRows>())
      .def("format_csv", &ImportedFrame::format_csv)
      .def("register", &ImportedFrame::register_table)
      .def("unregister", &ImportedFrame::unregister_table);
}

}  // namespace thalweg::python
