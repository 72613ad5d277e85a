#pragma once

// What the sources of text formats share: opening files, cutting them into blocks of whole records, parsing
// the blocks on all cores, and numbering the lines.

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/formats/shares.hpp"
#include "libfilter/io/input.hpp"

namespace filter {

struct TextOptions {
  std::vector<std::string> paths;  // none, or "-", is standard input
  std::string encoding;            // empty for UTF-8
  std::string file_field;
  size_t skip_lines = 0;
  size_t skip_last = 0;
  Part part = {};      // with more than one, the files must be plain
  size_t threads = 1;  // for looking at the starts of many files
};

struct Block {
  BufferPtr buffer;
  std::string_view text;  // in the buffer; at the end of a file it gains a line end if it lacks one
  bool last = false;      // of its file
  std::vector<std::string_view>
      parts;  // of the text, for parsers whose cut() has more to say than where it ends
  std::shared_ptr<const Demand> demand;  // if not null, the parser may leave out the fields that this lacks
};

// Parses one file. Lines in its batches, rejects and parse errors count from 0 at the start of the block.
class TextParser {
 public:
  virtual ~TextParser() = default;

  // The size of a prefix of the text that holds only whole records; 0 asks for more. The last block must
  // be taken whole. Blocks come in order, one at a time.
  virtual size_t cut(Block& block, Turn& turn) = 0;

  // Fills `batch`, and returns the number of line ends in the block. Calls flush() to pass on a batch early.
  // Any number of threads at once.
  virtual size_t parse(const Block& block, Batch& batch, const std::function<void()>& flush) const = 0;

  // Of a block. Later stages need memory by the record, so short lines make for smaller blocks.
  size_t usual_lines = 12'000;
};

class TextSource : public Source {
 public:
  Task next() final;
  void heed(const Demand& demand) final;
  void interrupt() final { alarm_.raise(); }
  Progress progress() const final { return {.bytes = bytes_done_, .total_bytes = total_bytes_}; }

 protected:
  explicit TextSource(TextOptions options);

  // Called as each file begins, with `line` the number of the input's next line. The parser may consume the
  // start of the input, and then adds to `line`.
  virtual std::unique_ptr<TextParser> begin_file(size_t position, Input& input, uint64_t& line) = 0;

  // Unpacked and in UTF-8, past any byte order mark and --skip-lines.
  std::unique_ptr<Input> open(size_t position, uint64_t& line) const;

  const TextOptions& text_options() const { return options_; }

 private:
  struct File;

  bool open_next_file();
  Task end_share();
  void cut(File& file, Block& block, bool live, Turn& turn) const;
  void parse(File& file, Block& block, bool live, Batch& batch, Turn& turn) const;

  TextOptions options_;
  Alarm alarm_;
  LatestDemand demand_;
  mutable LatestDemand met_demand_;  // an earlier batch had all that it requires
  size_t next_path_ = 0;
  std::shared_ptr<File> file_;
  uint64_t bytes_of_earlier_files_ = 0;
  std::atomic<uint64_t> bytes_done_ = 0;
  uint64_t total_bytes_ = 0;
  // Not counted where records differ in their fields, as an early end would make a later one's an unknown
  // field.
  mutable std::atomic<uint64_t> records_ = 0;

  std::vector<uint64_t> file_starts_ = {0};  // among the bytes of all the files; then their end
  std::optional<Shares> shares_;
};

// The first megabyte, or what a live input sends before it pauses. If `too_short` bytes were not enough, it
// waits for more than that, or for the end.
std::string_view peek_sample(Input& input, size_t too_short = 0);

// The size of the text without its last `count` lines that are not blank.
size_t without_last_lines(std::string_view text, size_t count);

// Says where `text` stops being UTF-8, and what to do.
std::string describe_bad_encoding(std::string_view text);

// Notes `text`, which lies `line` lines into its block, as unparsable. `row` records of the batch precede it.
void reject_text(Batch& batch, size_t row, size_t line, std::string_view text, const std::string& message);

}  // namespace filter
