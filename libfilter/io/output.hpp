#pragma once

#include <string>
#include <string_view>

#include "libfilter/io/descriptor.hpp"

namespace filter {

// Where a sink's bytes go. A regular file takes its name only at commit(): until then, and if the process
// dies, whatever had that name is untouched. Devices, FIFOs and standard output are written directly.
class Output {
 public:
  // "-" is standard output.
  explicit Output(const std::string& path);
  Output(Descriptor descriptor, std::string name) : file_(std::move(descriptor)), name_(std::move(name)) {}
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  // Returns false if the reader has gone.
  bool write(std::string_view bytes) { return write_all(file_.get(), bytes, name_); }
  void commit();

  int descriptor() const { return file_.get(); }

 private:
  Descriptor file_;
  std::string name_;
  std::string target_;     // with links resolved; empty when writing directly
  std::string temporary_;  // the file's name meanwhile, while it has one
};

// The name of the file that standard output is redirected to, or "".
std::string standard_output_name();

// A file with no name, in $TMPDIR or /tmp, that goes when its descriptor does.
struct TemporaryFile {
  TemporaryFile();

  Descriptor descriptor;
  std::string name;  // for messages
};

}  // namespace filter
