#pragma once

// In a job, the source puts a mark behind each chunk of records. A sink that commits saves the mark with the
// records, and a restart begins there.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace filter {

// A tool's route names the tools that lead to it: "csvsrc|ftee#1|fsink" ends the first branch of that ftee.
struct Mark {
  std::string source;                         // the route of the tool that made it
  uint64_t read = 0;                          // the records before it, bad ones included
  std::string digest;                         // their hash, or the last key; empty if unknown
  bool last = false;                          // nothing follows
  std::map<std::string, std::string> states;  // of the stages that it has passed

  // Filled in where it is committed; the counts run from the start of the input.
  std::string sink;
  uint64_t written = 0;
  uint64_t skipped = 0;
  uint64_t commits = 0;
};

// Versioned and checksummed, as these bytes are stored. Decoding throws if they are damaged, or too new.
std::string encode_mark(const Mark& mark);
Mark decode_mark(std::string_view bytes);

// One tool's part of a mark. Its stages choose the names, by what a value means rather than by where the
// stage stands, so that a mended expression still finds what it needs.
class State {
 public:
  State(Mark& mark, std::string_view route) : mark_(mark), prefix_(std::string(route) + ' ') {}

  void put(std::string_view name, std::string bytes);
  std::optional<std::string_view> find(std::string_view name) const;
  // Throws that the step has changed if there is none; `name` appears in the message.
  std::string_view get(std::string_view name) const;

 private:
  Mark& mark_;
  std::string prefix_;
};

// Where a sink keeps its mark, so that it can be deleted once the step is over.
struct Receipt {
  enum class Kind : uint8_t {
    mirror,    // nowhere: the job repository keeps it, a moment after each commit
    file,      // `place` is an absolute path
    sqlite,    // `place` is an absolute path
    postgres,  // `place` is a URL, which may hold a password
  };

  Kind kind = Kind::mirror;
  std::string place;
  std::string key;
};

}  // namespace filter
