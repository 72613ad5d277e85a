#include "libfilter/formats/text_source.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <bit>

#include "libfilter/base/limits.hpp"
#include "libfilter/base/lines.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/record/builder.hpp"
#include "libfilter/stream/frame.hpp"

namespace filter {
namespace {

// Large enough to make the hand-overs between processes rare, small enough to stay in cache.
constexpr size_t largest_block = 704 << 10;

// Before each block, for the record that the previous block left unfinished.
constexpr size_t headroom = 32 << 10;

constexpr size_t page = 4096;
constexpr size_t sample_size = 1 << 20;

// A live input's first records wait for both of these, and must still be through in a quarter of a second.
constexpr std::chrono::milliseconds sample_patience(120);
constexpr std::chrono::milliseconds block_patience(30);

// Each block costs a hand-over, and each of the first few costs fresh pages. Their sum is least if the size
// goes with the root of the input's. 0 stands for an unknown size.
size_t block_size_for(uint64_t input_size) {
  if (input_size == 0) return largest_block;
  return std::max<size_t>(size_t{48} << std::bit_width(input_size) / 2, 128 << 10);
}

size_t skip_lines(Input& input, size_t count) {
  size_t skipped = 0;
  while (skipped < count && !input.peek(1).empty()) {
    const std::string_view text = input.peek(page, Clock::now());
    const size_t size = without_line_end(text.substr(0, next_line(text, 0))).size();
    const bool ends = size < text.size();
    input.skip(size);
    if (!ends) continue;
    input.skip(input.peek(1) == "\r" && input.peek(2) == "\r\n" ? 2 : 1);
    ++skipped;
  }
  return skipped;
}

void end_with_line_end(Block& block) {
  if (block.text.empty() || is_line_end(block.text.back())) return;
  const std::string_view ending =
      block.text.substr(0, whole_lines(block.text)).ends_with("\r\n") ? "\r\n" : "\n";
  copy(const_cast<char*>(block.text.end()), ending);
  block.text = {block.text.data(), block.text.size() + ending.size()};
}

[[noreturn]] void refuse_part(std::string_view name, std::string_view what, std::string_view remedy) {
  fail_usage("--part divides plain files by their size, and {} {}; {}", printable(name), what, remedy);
}

}  // namespace

struct TextSource::File {
  std::unique_ptr<Input> input;
  std::unique_ptr<TextParser> parser;
  size_t block_size = 0;
  uint64_t offset = 0;  // of the next block, in a plain file

  // Used in order, by cut().
  std::string unfinished;
  size_t size_when_refused = 0;

  // Used in turn: the line that the next block starts on.
  uint64_t line = 1;
};

TextSource::TextSource(TextOptions options) : options_(std::move(options)) {
  if (options_.paths.empty()) options_.paths = {"-"};
  bool sizes_known = true;
  for (const std::string& path : options_.paths) {
    // A missing file is told now, not after the others have been read.
    struct stat status = {};
    if ((path == "-" ? fstat(0, &status) : stat(path.c_str(), &status)) != 0)
      fail_errno("cannot read", path == "-" ? "standard input" : path);
    if (options_.part.count > 1 && !S_ISREG(status.st_mode))
      refuse_part(path == "-" ? "standard input" : path, "is no file", "save it first, or use fpar");
    sizes_known = sizes_known && S_ISREG(status.st_mode);
    total_bytes_ += static_cast<uint64_t>(status.st_size);
    file_starts_.push_back(total_bytes_);
  }
  if (!sizes_known) total_bytes_ = 0;
}

std::unique_ptr<Input> TextSource::open(size_t position, uint64_t& line) const {
  auto input = std::make_unique<Input>(options_.paths[position], alarm_);
  const bool is_archive = input->unpack() != Compression::none;
  if (options_.part.count > 1 && (is_archive || !options_.encoding.empty())) {
    refuse_part(input->name(), is_archive ? "is an archive" : "has an --encoding",
                is_archive ? "unpack it first, or use fpar" : "convert it to UTF-8 first, or use fpar");
  }
  if (!options_.encoding.empty()) input->transcode_from(options_.encoding);
  if (input->peek(1) == "\xEF" && input->peek(3) == "\xEF\xBB\xBF") input->skip(3);
  if (input->peek(1) == stream_name.substr(0, 1) &&
      input->peek(stream_name.size(), Clock::now()) == stream_name) {
    throw Error(ErrorClass::system, "this is records already, not text; a filter or fsink reads it directly",
                {input->name()});
  }
  line = 1 + skip_lines(*input, options_.skip_lines);
  return input;
}

bool TextSource::open_next_file() {
  do {
    if (next_path_ == options_.paths.size()) return false;
    file_ = std::make_shared<File>();
    file_->input = open(next_path_, file_->line);
    file_->parser = begin_file(next_path_++, *file_->input, file_->line);
    file_->offset = file_->input->position();
    if (!shares_) shares_.emplace(options_.part, file_->offset, file_starts_.back());
  } while (options_.part.number > 1 && next_path_ < options_.paths.size() &&
           file_starts_[next_path_] < shares_->own_start());
  const std::string_view start = file_->input->peek(headroom, Clock::now());
  const size_t by_size = block_size_for(file_->input->is_plain_file() ? total_bytes_ : 0);
  const size_t by_lines = file_->parser->usual_lines * start.size() / (count_line_ends(start) + 1);
  // No demand has a say in this, since where batches end shows in the members of an archive.
  file_->block_size = std::clamp(std::min(by_lines, by_size), headroom, largest_block);
  return true;
}

void TextSource::heed(const Demand& demand) {
  Demand own = demand;
  if (!options_.file_field.empty()) own.add(Field(options_.file_field));
  demand_.set(own);
}

// A share may have no records, and must still tell the fields.
Source::Task TextSource::end_share() {
  next_path_ = options_.paths.size();
  return [this, file = std::move(file_)](Batch& batch, Turn& turn) {
    const Bytes nothing;
    Block none = {.buffer = nothing.buffer(), .text = nothing.view(), .parts = {}};
    parse(*file, none, false, batch, turn);
  };
}

Source::Task TextSource::next() {
  if (records_ > 0 && records_ >= demand_.get()->records) return {};
  if (!file_ && !open_next_file()) return {};
  Input& input = *file_->input;
  const bool plain = input.is_plain_file();
  const uint64_t offset = file_->offset;
  const auto [owner, room] = shares_->locate(file_starts_[next_path_ - 1] + offset);
  if (owner == Shares::Owner::later) return end_share();
  const bool wanted = owner == Shares::Owner::this_part;

  Block block = {.demand = met_demand_.get()};
  const size_t block_size = std::min<uint64_t>(file_->block_size, room);
  // Blocks of one size reuse each other's pages.
  const bool is_small = plain && options_.paths.size() == 1 && input.file_size() < largest_block;
  block.buffer = Buffer::allocate(headroom + page + (is_small ? input.file_size() + 2 : largest_block));
  // Half a page out of step with the file: see Buffer::header_size.
  char* const start = block.buffer->data() + headroom + (offset + page / 2) % page;
  const size_t size =
      plain ? std::min<uint64_t>(block_size, input.file_size() - std::min(offset, input.file_size()))
            : input.read({start, block_size}, block_patience);
  block.text = {start, size};
  block.last = size < block_size && (plain || input.exhausted());
  const bool live = size < block_size && !block.last;

  file_->offset += size;
  bytes_done_ = bytes_of_earlier_files_ + (plain ? file_->offset : input.bytes_taken());
  if (block.last) bytes_of_earlier_files_ = bytes_done_;

  return [this, file = block.last ? std::move(file_) : file_, block, start, plain, offset, live, wanted](
             Batch& batch, Turn& turn) mutable {
    // Threads read a plain file side by side.
    if (plain && read_at(file->input->descriptor(), {start, block.text.size()}, offset, file->input->name()) <
                     block.text.size()) {
      throw Error(ErrorClass::system, "the file became shorter while it was being read",
                  {file->input->name()});
    }
    try {
      turn.in_order([&] { cut(*file, block, live, turn); });
      if (wanted) return parse(*file, block, live, batch, turn);
      const size_t lines = count_line_ends(block.text);
      batch.origin.files = {file->input->name()};
      turn.wait();
      file->line += lines;
    } catch (Error& error) {
      if (error.kind != ErrorClass::parse || !error.place.file.empty()) throw;
      turn.wait();
      error.place = {file->input->name(), file->line + error.place.line};
      throw;
    }
  };
}

// Puts what the previous block left in front of this one, and keeps this one's own unfinished end.
void TextSource::cut(File& file, Block& block, bool live, Turn& turn) const {
  std::string& unfinished = file.unfinished;
  const size_t size = unfinished.size() + block.text.size();
  // A record of many blocks is looked at again only when it has doubled, or the time would be quadratic.
  if (!block.last && !live && size < std::min(2 * file.size_when_refused, limits::record_bytes)) {
    unfinished += block.text;
    block.text = block.text.substr(0, 0);
    return;
  }
  if (unfinished.size() <= headroom) {
    char* const start = const_cast<char*>(block.text.data()) - unfinished.size();
    copy(start, unfinished);
    block.text = {start, size};
  } else {
    const BufferPtr larger = Buffer::allocate(size + 2);
    copy(copy(larger->data(), unfinished), block.text);
    block.buffer = larger;
    block.text = {larger->data(), size};
  }

  if (block.last) end_with_line_end(block);
  const std::string_view all = block.text;
  if (options_.skip_last > 0) block.text = all.substr(0, without_last_lines(all, options_.skip_last));
  block.text = all.substr(0, file.parser->cut(block, turn));
  unfinished = all.substr(block.text.size());
  file.size_when_refused = block.text.empty() ? size : 0;
  if (unfinished.size() > limits::record_bytes) {
    throw Error(ErrorClass::parse,
                fmt::format("the record that starts here is over {} MiB, which is the limit; is a quote or a "
                            "bracket left open?",
                            limits::record_bytes >> 20),
                {"", count_line_ends(block.text)});
  }
}

void TextSource::parse(File& file, Block& block, bool live, Batch& batch, Turn& turn) const {
  const auto label = [&] {
    const std::string& name = file.input->name();
    if (!options_.file_field.empty() && !batch.is_vacant()) {
      if (std::ranges::find(batch.columns, options_.file_field, &Column::name) != batch.columns.end()) {
        fail_usage("{} has a field {} of its own; give --file-field another name", printable(name),
                   in_quotes(options_.file_field));
      }
      batch.set_column({options_.file_field,
                        constant_cells(Value::of_text(is_valid_utf8(name) ? name : printable(name)), batch)});
    }
    if (const std::shared_ptr<const Demand> demand = demand_.get(); demand->trim(batch))
      met_demand_.set(demand);
    batch.live = live;
    batch.origin.files = {name};
    turn.wait();
    batch.origin.first_line = file.line;
    if (batch.fields_known) records_ += batch.rows.size();
    for (Reject& reject : batch.rejects) reject.error.place = {name, file.line + reject.error.place.line};
  };
  const size_t lines = file.parser->parse(block, batch, [&] {
    label();
    turn.emit(batch);
  });
  label();
  file.line += lines;
  block = {};
}

std::string_view peek_sample(Input& input, size_t too_short) {
  input.peek(too_short + 1);
  // Doubling stops just past the limit on a record, which is enough to refuse one.
  const size_t doubled = std::min(2 * too_short, limits::record_bytes);
  return input.peek(std::max(doubled, too_short + sample_size), Clock::now() + sample_patience);
}

size_t without_last_lines(std::string_view text, size_t count) {
  size_t size = text.size();
  while (count > 0 && size > 0) {
    const size_t end = size;
    size = without_line_end(text.substr(0, size)).size();
    while (size > 0 && !is_line_end(text[size - 1])) --size;
    if (text.substr(size, end - size).find_first_not_of(" \t\r\n,;|") != std::string_view::npos) --count;
  }
  return size;
}

std::string describe_bad_encoding(std::string_view text) {
  const size_t good = valid_utf8_prefix(text);
  size_t from = good - std::min<size_t>(good, 20);
  while (from < good && (text[from] & 0xC0) == 0x80) ++from;
  return fmt::format(
      "{} is not UTF-8; name the file's encoding, such as --encoding cp1252 or --encoding utf-16",
      in_quotes(without_line_end(text.substr(from, good + 20 - from))));
}

void reject_text(Batch& batch, size_t row, size_t line, std::string_view text, const std::string& message) {
  std::string record;
  text = without_line_end(text);
  append_json_string(record, is_valid_utf8(text) ? text : printable(text));
  batch.rejects.push_back(
      {Error(ErrorClass::parse, message, {"", line}), std::move(record), static_cast<uint32_t>(row)});
}

}  // namespace filter
