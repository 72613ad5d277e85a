#include "libfilter/stream/frame_reader.hpp"

#include "libfilter/base/unicode.hpp"

namespace filter {
namespace {

std::string_view source_for(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  text = trim(text);
  if (text.starts_with('{') || text.starts_with('[')) return "jsonsrc";
  return text.starts_with('<') ? "xmlsrc" : "csvsrc (or linesrc, for plain lines)";
}

}  // namespace

std::optional<IncomingFrame> FrameReader::next() {
  while (inside_ || begin_stream()) {
    IncomingFrame frame = read_frame();
    if (frame.header.type == FrameType::lent_batch) lane_.borrow(frame);
    if (frame.header.type != FrameType::end && frame.header.type != FrameType::error) return frame;
    frame.verify();
    inside_ = false;
    if (frame.header.type == FrameType::end) continue;
    // Through a pipe, the stage that failed has just printed this itself.
    if (!input_.is_regular_file()) throw Error(ErrorClass::upstream, frame.description);
    fail(ErrorClass::system, "the saved stream is from a run that failed: {}", printable(frame.description));
  }
  return std::nullopt;
}

bool FrameReader::begin_stream() {
  if (streams_ == 0) input_.unpack();
  const std::string_view line = input_.peek(stream_first_line.size());
  if (line.empty()) {
    if (streams_ > 0) return false;
    fail(
        ErrorClass::system,
        "no records came: the input is empty, and a source such as csvsrc would have sent at least a header");
  }
  if (line != stream_first_line) {
    if (stream_first_line.starts_with(line) && line.size() > 6) fail_cut_short();
    if (line.starts_with(stream_name)) {
      const std::string_view version = line.substr(stream_name.size(), line.find(':') - stream_name.size());
      fail(ErrorClass::system,
           "the record stream has version {}, and this program reads version 1; upgrade Sluice",
           printable(version));
    }
    fail(ErrorClass::system, "the input is text, not records; put {} in front to read it", source_for(line));
  }
  input_.skip(line.size());
  demands_.greet_writer();
  ++streams_;
  return inside_ = true;
}

IncomingFrame FrameReader::read_frame() {
  IncomingFrame frame = {};
  // One read usually brings the whole of a frame that only points.
  input_.peek_some(sizeof frame.header, 32 << 10);
  read_exactly(reinterpret_cast<char*>(&frame.header), sizeof frame.header);
  const auto [type, description_size, data_size, checksum] = frame.header;
  if (type == load<FrameType>(stream_name.data())) fail_cut_short();
  if (type < FrameType::batch || type > FrameType::baggage || data_size > INT32_MAX ||
      (data_size > 0 && type != FrameType::batch)) {
    fail_damaged();
  }
  // In steps, so that a damaged size claims no more memory than there are bytes to fill it.
  while (frame.description.size() < description_size) {
    const size_t done = frame.description.size();
    frame.description.resize(std::min<size_t>(description_size, done + (1 << 20)));
    read_exactly(&frame.description[done], frame.description.size() - done);
  }
  if (data_size > 0) read_exactly(frame.buffers.emplace_back(Buffer::allocate(data_size))->data(), data_size);
  return frame;
}

void FrameReader::read_exactly(char* into, size_t size) {
  if (input_.read({into, size}) < size) fail_cut_short();
}

void FrameReader::fail_cut_short() const {
  fail(ErrorClass::system, "the record stream is cut short: {}",
       input_.is_regular_file() ? "the file is incomplete"
                                : "a stage before this one died, or dropped the rest");
}

}  // namespace filter
