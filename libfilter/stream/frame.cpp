#include "libfilter/stream/frame.hpp"

#include <algorithm>
#include <functional>

#include "libfilter/base/simd/kernels.hpp"
#include "libfilter/stream/mark.hpp"
#include "libfilter/stream/wire_errors.hpp"

namespace filter {
namespace {

enum Flags : uint8_t { fields_known = 1, live = 2 };

// Far more than any stage makes. It bounds what a batch with no columns can claim.
constexpr uint32_t most_rows = 1 << 26;

uint64_t checksum(FrameType type, std::string_view description, std::string_view data) {
  const uint64_t first =
      kernels().checksum(description.data(), description.size(), static_cast<uint64_t>(type));
  return kernels().checksum(data.data(), data.size(), first);
}

OutgoingFrame make_frame(FrameType type, std::string_view description, std::string_view data,
                         BufferPtr owner) {
  WireWriter head;
  head.put(FrameHeader{type, static_cast<uint32_t>(description.size()), data.size(),
                       checksum(type, description, data)});
  return {head.bytes() + std::string(description), data, std::move(owner)};
}

// Everything but where the cells are and which rows are selected.
void describe(const Batch& batch, WireWriter& wire) {
  wire.put<uint8_t>((batch.fields_known ? fields_known : 0) | (batch.live ? live : 0));
  wire.put(batch.dress);
  wire.put(batch.row_count);
  wire.put_count(batch.columns.size());
  for (const auto& [name, cells] : batch.columns) {
    wire.put_text(name);
    wire.put_all(cells.encoding, cells.quoting, cells.delimiter, cells.style.pack(),
                 cells.style.century_from);
  }
  wire.put_count(batch.shapes.count());
  wire.put_elements(batch.shapes.words());
  wire.put_array(batch.shapes.of_row);
  wire.put_count(batch.origin.files.size());
  for (const std::string& file : batch.origin.files) wire.put_text(file);
  wire.put(batch.origin.first_line);
  wire.put_array(batch.origin.of_row);
}

void check_below(std::span<const uint32_t> numbers, size_t limit) {
  if (!numbers.empty() && std::ranges::max(numbers) >= limit) fail_damaged();
}

Shapes read_shapes(WireReader& wire, size_t width) {
  const size_t count = wire.get_count();
  const char* const start = wire.rest().data();
  for (size_t shape = 0; shape < count; ++shape) {
    for (size_t left = wire.get_count(); left > 0; --left) {
      if (wire.get<uint32_t>() >= width) fail_damaged();
    }
  }
  return Shapes({start, wire.rest().data()});
}

Batch read_description(WireReader& wire) {
  Batch batch;
  const auto flags = wire.get<uint8_t>();
  batch.fields_known = (flags & fields_known) != 0;
  batch.live = (flags & live) != 0;
  batch.dress = wire.get_choice(Dress::lines);
  batch.row_count = wire.get<uint32_t>();
  for (size_t count = wire.get_count(); count > 0; --count) {
    auto& [name, cells] = batch.columns.emplace_back();
    name = wire.get_text();
    cells.encoding = wire.get_choice(Encoding::tagged);
    cells.quoting = wire.get_choice(Quoting::loose);
    cells.delimiter = wire.get<char>();
    const auto packed = wire.get<uint8_t>();
    cells.style = Style::unpack(packed, wire.get<int16_t>());
  }
  batch.shapes = read_shapes(wire, batch.columns.size());
  batch.shapes.of_row = wire.get_array<uint32_t>();
  check_below(batch.shapes.of_row, batch.shapes.count());
  for (size_t count = wire.get_count(); count > 0; --count) batch.origin.files.emplace_back(wire.get_text());
  batch.origin.first_line = wire.get<uint64_t>();
  batch.origin.of_row = wire.get_array<uint64_t>();

  const auto fits = [&](size_t size) { return size == 0 || size == batch.row_count; };
  if (batch.row_count > most_rows || !fits(batch.shapes.of_row.size()) || !fits(batch.origin.of_row.size()))
    fail_damaged();
  return batch;
}

// From 0 up, in numbers of 31 bits.
bool ascends(std::span<const uint32_t> numbers) {
  using Four = int32_t __attribute__((vector_size(16)));
  Four rising = ~Four();
  size_t next = 1;
  for (; next + 4 <= numbers.size(); next += 4)
    rising &= load<Four>(&numbers[next]) > load<Four>(&numbers[next - 1]);
  const auto rest = numbers.subspan(next - 1);
  return numbers[0] <= INT32_MAX && lane_bits(rising) == 0xFFFF &&
         std::ranges::adjacent_find(rest, std::greater_equal()) == rest.end();
}

// The data is as gather() lays it out.
void locate_inline(Batch& batch, const Buffer& buffer, size_t size) {
  const size_t entries = size_t{batch.row_count} * batch.columns.size() + 1;
  if (entries > size / sizeof(uint32_t)) fail_damaged();
  const auto* const index = reinterpret_cast<const uint32_t*>(buffer.data());
  if (!ascends({index, entries}) || index[entries - 1] != size) fail_damaged();

  for (size_t i = 0; i < batch.columns.size(); ++i) {
    Cells& cells = batch.columns[i].cells;
    cells.data = buffer.data();
    cells.index = index + (batch.row_count == 0 ? 0 : i);
    cells.stride = static_cast<uint32_t>(batch.columns.size());
  }
  batch.select_all(batch.row_count);
}

// The lender is a process of the same user, which could change the memory at any time, so the positions
// in it are trusted.
void locate_lent(Batch& batch, WireReader& wire, std::span<const BufferPtr> buffers) {
  const auto pointer = [&] {
    const auto which = wire.get<uint32_t>();
    const auto offset = wire.get<uint32_t>();
    if (which >= buffers.size() || offset > buffers[which]->capacity()) fail_damaged();
    return buffers[which]->data() + offset;
  };
  for (Column& column : batch.columns) {
    column.cells.data = pointer();
    column.cells.index = reinterpret_cast<const uint32_t*>(pointer());
    column.cells.stride = wire.get<uint32_t>();
  }
  if (wire.get<uint8_t>() != 0) return batch.select_all(batch.row_count);
  batch.rows = wire.get_array<uint32_t>();
}

Baggage read_baggage(WireReader& wire) {
  Baggage baggage;
  for (size_t count = wire.get_count(); count > 0; --count)
    baggage.reject_files.emplace_back(wire.get_text());
  if (wire.rest().empty()) return baggage;
  baggage.skipped = get_rejects(wire);
  if (const std::string_view mark = wire.get_text(); !mark.empty())
    baggage.mark = std::make_shared<Mark>(decode_mark(mark));
  return baggage;
}

}  // namespace

OutgoingFrame make_frame(FrameType type, std::string_view description) {
  return make_frame(type, description, {}, nullptr);
}

OutgoingFrame make_batch_frame(const Batch& batch) {
  const auto [packed, size] = compact(batch);
  WireWriter wire;
  describe(packed, wire);
  return make_frame(FrameType::batch, wire.bytes(), {packed.buffers[0]->data(), size}, packed.buffers[0]);
}

OutgoingFrame make_baggage_frame(const Baggage& baggage) {
  WireWriter wire;
  wire.put_count(baggage.reject_files.size());
  for (const std::string& file : baggage.reject_files) wire.put_text(file);
  if (baggage.mark || !baggage.skipped.empty()) {
    put_rejects(wire, baggage.skipped);
    wire.put_text(baggage.mark ? encode_mark(*baggage.mark) : "");
  }
  return make_frame(FrameType::baggage, wire.bytes());
}

void describe_lent_batch(const Batch& batch, std::span<const BufferPtr> buffers, WireWriter& wire) {
  describe(batch, wire);
  const auto located = [&](const void* pointer) {
    const auto found =
        std::ranges::find_if(buffers, [&](const BufferPtr& buffer) { return buffer->contains(pointer); });
    return std::array{static_cast<uint32_t>(found - buffers.begin()),
                      static_cast<uint32_t>(static_cast<const char*>(pointer) - (*found)->data())};
  };
  for (const auto& [name, cells] : batch.columns)
    wire.put_all(located(cells.data), located(cells.index), cells.stride);
  const bool all = batch.rows.size() == batch.row_count;
  wire.put<uint8_t>(all ? 1 : 0);
  if (!all) wire.put_array(batch.rows);
}

void IncomingFrame::verify() const {
  const std::string_view data =
      header.data_size == 0 ? "" : std::string_view(buffers[0]->data(), header.data_size);
  if (header.checksum != checksum(header.type, description, data)) fail_damaged();
}

Batch decode_frame(IncomingFrame frame) {
  frame.verify();
  WireReader wire(std::string_view(frame.description).substr(frame.lane_prefix));
  Batch batch;
  if (frame.header.type == FrameType::baggage) {
    batch.baggage = read_baggage(wire);
    return batch;
  }
  batch = read_description(wire);
  if (frame.header.type == FrameType::lent_batch) {
    locate_lent(batch, wire, frame.buffers);
  } else if (frame.header.type == FrameType::batch && frame.header.data_size > 0) {
    locate_inline(batch, *frame.buffers[0], frame.header.data_size);
  } else {
    fail_damaged();
  }
  batch.buffers = std::move(frame.buffers);
  return batch;
}

}  // namespace filter
