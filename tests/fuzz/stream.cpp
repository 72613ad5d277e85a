// The input is a record stream, whose checksums are put right as a faulty writer's would be. Few changes to a
// stream leave its index in order, so an input without a stream's first line is instead the cells of a
// column.

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "libfilter/base/unicode.hpp"
#include "libfilter/driver/skips.hpp"
#include "libfilter/formats/rec/rec_source.hpp"
#include "libfilter/stream/frame.hpp"
#include "libfilter/stream/wire_errors.hpp"
#include "tests/fuzz/harness.hpp"

namespace filter {
namespace {

void mend_mark(std::span<char> description) {
  WireReader wire({description.data(), description.size()});
  for (size_t files = wire.get_count(); files > 0; --files) wire.get_text();
  get_rejects(wire);
  const std::string_view mark = wire.get_text();
  if (mark.size() < sizeof(uint64_t)) return;
  const std::string_view body = mark.substr(0, mark.size() - sizeof(uint64_t));
  store<uint64_t>(&description[body.end() - description.data()], XXH3_64bits(body.data(), body.size()));
}

std::string with_checksums(std::string stream) {
  for (size_t at = 0; stream.size() - at >= sizeof(FrameHeader);) {
    if (std::string_view(stream).substr(at).starts_with(stream_first_line)) {
      at += stream_first_line.size();
      continue;
    }
    auto header = load<FrameHeader>(&stream[at]);
    const std::span<char> rest = std::span(stream).subspan(at + sizeof header);
    if (header.description_size > rest.size() || header.data_size > rest.size() - header.description_size)
      break;
    if (header.type == FrameType::baggage) succeeds([&] { mend_mark(rest.first(header.description_size)); });
    header.checksum = XXH3_64bits_withSeed(
        rest.data() + header.description_size, header.data_size,
        XXH3_64bits_withSeed(rest.data(), header.description_size, static_cast<uint64_t>(header.type)));
    store(&stream[at], header);
    at += sizeof header + header.description_size + header.data_size;
  }
  return stream;
}

// After five bytes that describe the column, each line is a cell and its tag.
std::string stream_of_cells(std::string_view input) {
  WireReader wire(input);
  Cells cells = {.stride = 1};
  cells.encoding = static_cast<Encoding>(wire.get<uint8_t>() % 3);
  cells.quoting = static_cast<Quoting>(wire.get<uint8_t>() % 3);
  cells.delimiter = wire.get<char>();
  const auto style = wire.get<uint8_t>();
  cells.style = Style::unpack(style, static_cast<int16_t>(wire.get<int8_t>() * 256));

  Bytes data;
  std::vector<uint32_t> index = {0};
  for (const std::string& line : split(wire.rest(), '\n')) {
    data.append(line.empty() ? "\n" : line);
    index.push_back(static_cast<uint32_t>(data.size()));
  }
  cells.data = data.data();
  cells.index = index.data();
  Batch batch = {.columns = {{"c", cells}}};
  batch.select_all(static_cast<uint32_t>(index.size() - 1));
  const OutgoingFrame frame = make_batch_frame(batch);
  return fmt::format("{}{}{}{}", stream_first_line, frame.head, frame.data, make_frame(FrameType::end).head);
}

void use_batch(Batch& batch) {
  // A batch with no columns may have millions of rows, all alike.
  batch.rows.resize(std::min<size_t>(batch.rows.size(), 1000));
  use_cells(batch);
  for (const Reject& reject : batch.baggage.skipped) reject_line(reject);
  make_baggage_frame(batch.baggage);
  if (!batch.baggage.mark) return;
  const std::string mark = encode_mark(*batch.baggage.mark);
  require(encode_mark(decode_mark(mark)) == mark, "a mark is read as it was written");
}

}  // namespace

void fuzz(std::string_view input) {
  succeeds([&] {
    const std::string stream =
        input.starts_with(stream_name) ? with_checksums(std::string(input)) : stream_of_cells(input);
    drain(make_rec_source(file_with(stream)), use_batch);
  });
}

}  // namespace filter
