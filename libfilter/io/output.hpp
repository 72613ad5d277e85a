#pragma once

#include <deque>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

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
  // Closes the file, which has a hidden name until commit(). Nothing more can be written.
  void park();
  void commit();
  // For a job, whose repository is about to say that the file is there: it outlasts a power cut.
  void commit_durably();
  // Instead of those: syncs and closes the file, and leaves it under `name` for the caller to rename.
  void hand_over(const std::string& name);

  int descriptor() const { return file_.get(); }
  // With links resolved; empty when writing directly.
  const std::string& target() const { return target_; }

 private:
  Descriptor file_;
  std::string name_;
  std::string target_;
  std::string temporary_;  // the file's name meanwhile, while it has one
};

// Files that take their names together, without a descriptor for each. Unless it is committed, it leaves
// neither them nor the folders that it made for them.
class OutputSet {
 public:
  OutputSet() = default;
  ~OutputSet();

  // The caller writes the file and parks it. Any number of threads at once.
  Output& open(const std::string& path);
  void commit();

 private:
  void make_folder(const std::string& folder);

  std::mutex mutex_;
  std::deque<Output> outputs_;
  std::vector<std::string> made_folders_;
};

// Gives a new file the owner and mode of the one that it is to replace, if there is one.
void inherit_rights(int descriptor, const std::string& replaced);

// Makes the making, renaming or removal of `path` durable.
void sync_folder_of(const std::string& path);

// The name of the file that standard output is redirected to, or "".
std::string standard_output_name();

// A setting, NAME=VALUE, that tells a program the name which its standard output, `file`, will get.
std::string name_standard_output(int file, const std::string& name);

// A file with no name, in $TMPDIR or /tmp, that goes when its descriptor does.
struct TemporaryFile {
  TemporaryFile();

  Descriptor descriptor;
  std::string name;  // for messages
};

}  // namespace filter
