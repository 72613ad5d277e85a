#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/io/descriptor.hpp"

namespace filter {

// What a sink in a job has written so far, under a hidden name beside its target. Next to it lies the latest
// mark, with the length that the file had then. It is locked for as long as this object lives.
class PartialFile {
 public:
  // A sink that makes many files keeps only its notes in this one, and nobody else may read those.
  enum class Use : uint8_t { content, notes };

  // `target` is no link. Cuts the file back to the mark of `key`, or finishes publishing it if that mark was
  // the last. It starts afresh if the mark has another key, or another `settings`: whatever must stay the
  // same for the two parts of the file to fit together.
  PartialFile(const std::string& target, std::string key, std::string settings, Use use);
  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;
  // Leaves nothing if there is no mark to come back to.
  ~PartialFile();

  // Removes what the visit of this receipt has left.
  static void forget(const Receipt& receipt);

  Recovery recovery() const;
  // As saved with the mark, if there is one and the file is still to be finished.
  std::optional<std::string_view> state() const;

  uint64_t size() const { return size_; }
  void append(std::string_view bytes);
  std::string read(uint64_t offset, size_t size) const;

  // Makes what has been appended durable, together with `mark` and the sink's own `state`.
  void save(const std::string& mark, std::string state);
  // Saves the last mark, and gives the file the target's name.
  void publish(const std::string& mark);

  // With Use::notes: the sink gives each of its files this name, and then publishes them together. `targets`
  // go by number, and are empty where there is no such file.
  std::string staged_name(size_t number) const;
  void publish_staged(const std::string& mark, std::vector<std::string> targets);

 private:
  enum class Phase : uint8_t { claimed, writing, done, done_staged };

  struct Saved {
    std::string key;
    std::string settings;
    Phase phase = Phase::claimed;
    uint64_t length = 0;
    std::string mark = {};
    std::string state = {};
    std::vector<std::string> targets = {};
  };

  static std::optional<Saved> load_saved(const std::string& stem);
  static Descriptor lock(const std::string& target, const std::string& key, Use use);
  void store_saved() const;
  void advance(Phase phase, const std::string& mark);
  void finish_publishing() const;

  std::string target_;
  std::string stem_;  // of the hidden names
  Descriptor file_;
  uint64_t size_ = 0;
  Saved saved_;
};

}  // namespace filter
