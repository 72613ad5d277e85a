#include "libfilter/stream/lane.hpp"

#include <sys/socket.h>

#include <algorithm>
#include <array>

#include "libfilter/base/random.hpp"
#include "libfilter/stream/meeting.hpp"

namespace filter {
namespace {

constexpr size_t most_slots = 240;

// How long a writer waits for a loan. A reader that is slower than this gains nothing from the lane, and one
// that died with a loan must not block the others.
constexpr std::chrono::milliseconds patience(100);

// One token, with descriptors attached.
struct Message {
  Message() {
    header.msg_iov = &payload;
    header.msg_iovlen = 1;
    header.msg_control = control.data();
    header.msg_controllen = control.size();
  }

  uint64_t token = 0;
  iovec payload = {&token, sizeof token};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(most_slots * sizeof(int))> control = {};
  msghdr header = {};
};

bool send_descriptors(const Descriptor& socket, uint64_t token, const std::vector<int>& descriptors) {
  const size_t size = descriptors.size() * sizeof(int);
  Message message;
  message.token = token;
  message.header.msg_controllen = CMSG_SPACE(size);
  cmsghdr* const rights = CMSG_FIRSTHDR(&message.header);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  rights->cmsg_len = CMSG_LEN(size);
  std::memcpy(CMSG_DATA(rights), descriptors.data(), size);
  return sendmsg(socket.get(), &message.header, MSG_NOSIGNAL) > 0;
}

// Empty unless a message with this token is waiting.
std::vector<Descriptor> receive_descriptors(const Descriptor& socket, uint64_t token) {
  Message message;
  std::vector<Descriptor> descriptors;
  if (recvmsg(socket.get(), &message.header, MSG_CMSG_CLOEXEC | MSG_DONTWAIT) <= 0) return descriptors;
  if (const cmsghdr* const rights = CMSG_FIRSTHDR(&message.header)) {
    for (size_t at = 0; CMSG_LEN(at) < rights->cmsg_len; at += sizeof(int))
      descriptors.emplace_back(load<int>(CMSG_DATA(rights) + at));
  }
  if (message.token != token) descriptors.clear();
  return descriptors;
}

// The buffers that the columns point into, or nothing if one of them is private.
std::optional<std::vector<BufferPtr>> buffers_in_use(const Batch& batch) {
  std::vector<BufferPtr> used;
  for (const BufferPtr& buffer : batch.buffers) {
    const auto points_in = [&](const Column& column) {
      return buffer->contains(column.cells.data) || buffer->contains(column.cells.index);
    };
    const auto is_same = [&](const BufferPtr& other) { return other.get() == buffer.get(); };
    if (std::ranges::none_of(batch.columns, points_in) || std::ranges::any_of(used, is_same)) continue;
    if (!buffer->is_shared()) return std::nullopt;
    used.push_back(buffer);
  }
  return used;
}

// Whether copying it is cheaper than meeting and mapping.
bool is_small(const Batch& batch) {
  if (batch.row_count >= 256 || batch.rows.size() * batch.columns.size() >= 4096) return false;
  size_t size = 0;
  for (const CellRun& run : runs_of(batch.columns)) {
    for (const uint32_t row : batch.rows) size += run.size(row);
  }
  return size < 64 << 10;
}

[[noreturn]] void fail_lane() {
  fail(ErrorClass::system,
       "the stream points into shared memory that is not to be had; run the pipeline with SLUICE_LANE=off");
}

}  // namespace

LaneWriter::LaneWriter(int pipe, size_t window)
    : name_(lane_name(pipe)), window_(window), open_(!name_.empty()) {
  if (!name_.empty()) Buffer::prefer_shared();
}

bool LaneWriter::connect() {
  if (socket_) return true;
  socket_ = connect_to(name_);
  if (socket_) token_ = random_number();
  return static_cast<bool>(socket_);
}

bool LaneWriter::await_room() {
  while (!loans_.empty()) {
    size_t buffers = 0;
    for (const auto& loan : loans_) buffers += loan.size();
    const bool full = loans_.size() >= window_ || buffers > most_slots / 3;
    const auto wait = full && !stalled_ ? patience : std::chrono::milliseconds(0);
    if (!std::ranges::all_of(loans_.front(),
                             [&](const BufferPtr& buffer) { return buffer->await_return(wait); })) {
      stalled_ = full;
      return !full;
    }
    loans_.pop_front();
    stalled_ = false;
  }
  return true;
}

bool LaneWriter::assign_slots(std::span<const BufferPtr> buffers, WireWriter& wire) {
  std::vector<std::weak_ptr<const void>> slots = slots_;
  std::vector<int> descriptors;
  wire.put(token_);
  wire.put_count(buffers.size());
  for (const BufferPtr& buffer : buffers) {
    const auto lifetime = buffer->lifetime().lock();
    auto slot = std::ranges::find_if(slots, [&](const auto& known) { return known.lock() == lifetime; });
    const bool is_new = slot == slots.end();
    if (is_new) {
      slot = std::ranges::find_if(slots, [](const auto& known) { return known.expired(); });
      if (slot == slots.end()) slot = slots.emplace(slot);
      *slot = lifetime;
      descriptors.push_back(buffer->descriptor());
    }
    wire.put(static_cast<uint8_t>(slot - slots.begin()));
    wire.put<uint8_t>(is_new ? 1 : 0);
  }
  if (slots.size() > most_slots || (!descriptors.empty() && !send_descriptors(socket_, token_, descriptors)))
    return false;
  slots_ = std::move(slots);
  return true;
}

std::optional<OutgoingFrame> LaneWriter::lend(const Batch& batch) {
  if (name_.empty() || (!socket_ && is_small(batch))) return std::nullopt;
  std::optional<std::vector<BufferPtr>> buffers = buffers_in_use(batch);
  WireWriter wire;
  open_ = buffers && connect() && await_room() && assign_slots(*buffers, wire);
  if (!open_) return std::nullopt;

  describe_lent_batch(batch, *buffers, wire);
  for (const BufferPtr& buffer : *buffers) buffer->lend();
  // Those that we merely pass on are their owner's to wait for.
  std::erase_if(*buffers, [](const BufferPtr& buffer) { return buffer->is_attached(); });
  if (!buffers->empty()) loans_.push_back(std::move(*buffers));
  return make_frame(FrameType::lent_batch, wire.bytes());
}

LaneReader::LaneReader(int pipe) : listener_(listen_at(lane_name(pipe))) {}

std::vector<Descriptor> LaneReader::receive(uint64_t token) {
  if (socket_ && token == token_) return receive_descriptors(socket_, token);
  // A new stream has begun. Its writer connected and sent before it wrote the frame, so nothing is awaited.
  slots_.clear();
  token_ = token;
  while ((socket_ = accept_from(listener_))) {
    std::vector<Descriptor> descriptors = receive_descriptors(socket_, token);
    if (!descriptors.empty()) return descriptors;
  }
  return {};
}

void LaneReader::borrow(IncomingFrame& frame) {
  WireReader wire(frame.description);
  const auto token = wire.get<uint64_t>();
  std::vector<Descriptor> arrived;
  size_t used = 0;
  for (size_t count = wire.get_count(); count > 0; --count) {
    const size_t slot = wire.get<uint8_t>();
    if (wire.get<uint8_t>() != 0) {
      if (used == 0) arrived = receive(token);
      if (used == arrived.size()) fail_lane();
      slots_.resize(std::max(slots_.size(), slot + 1));
      slots_[slot] = Buffer::attach(std::move(arrived[used++]));
    }
    if (token != token_ || slot >= slots_.size() || !slots_[slot]) fail_lane();
    frame.buffers.emplace_back(slots_[slot].get(),
                               [mapping = slots_[slot]](Buffer* /*same*/) { mapping->give_back(); });
  }
  frame.lane_prefix = frame.description.size() - wire.rest().size();
}

}  // namespace filter
