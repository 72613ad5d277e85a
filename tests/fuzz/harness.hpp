#pragma once

// What the fuzzers share. Any input may be refused with an Error; a crash, a sanitizer's report, any other
// exception and a failed require() are findings.

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/formats/text_source.hpp"

namespace filter {

// Each fuzzer defines this.
void fuzz(std::string_view input);

void require(bool holds, const char* claim);

// Returns false if `action` throws an Error.
bool succeeds(const std::function<void()>& action);

// Takes the first line off an input. Its letters choose options, so that seeds stay readable.
class Switches {
 public:
  explicit Switches(std::string_view& input);
  bool has(char letter) const { return line_.find(letter) != std::string_view::npos; }
  // A place in `text`: how far along depends on the length of the line.
  size_t place_in(std::string_view text) const { return text.size() * (line_.size() % 15 + 1) / 16; }

 private:
  std::string_view line_;
};

// The path of a file in memory, which holds `content` until the next call.
std::string file_with(std::string_view content);

// A copy, with padding that would mislead a scan that took it for text.
Block block_with(std::string_view text);

// Runs a source and its filters on this thread, skipping bad records, and hands `take` each batch.
void drain(const Stages& stages, const std::function<void(Batch&)>& take);

std::string as_csv(const Batch& batch);
std::string as_json_lines(const Batch& batch);

// Reads the cells in each way that a filter may, and writes them in each format.
void use_cells(const Batch& batch);

// The same for records that Sluice has parsed or computed, which must also come out as valid JSON, and
// unchanged through the stream format.
void check_records(const Batch& batch);

}  // namespace filter
