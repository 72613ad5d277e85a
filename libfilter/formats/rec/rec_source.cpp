#include "libfilter/formats/rec/rec_source.hpp"

#include "libfilter/stream/frame_reader.hpp"

namespace filter {
namespace {

template <typename Read>
std::invoke_result_t<Read> naming_the_file(const Input& input, Read read) {
  try {
    return read();
  } catch (Error& error) {
    if (input.is_regular_file() && input.name() != "stdin") error.place.file = input.name();
    throw;
  }
}

class RecSource final : public Source {
 public:
  explicit RecSource(const std::string& path) : input_(path, alarm_) {}
  RecSource(Descriptor descriptor, std::string name)
      : input_(std::move(descriptor), std::move(name), alarm_) {}

  Task next() override { return claim_frame(frames_, input_); }
  void heed(const Demand& demand) override { frames_.tell(demand); }
  void interrupt() override { alarm_.raise(); }

 private:
  Alarm alarm_;
  Input input_;
  FrameReader frames_{input_};
};

}  // namespace

Source::Task claim_frame(FrameReader& frames, const Input& input) {
  std::optional<IncomingFrame> frame = naming_the_file(input, [&] { return frames.next(); });
  if (!frame) return {};
  return [&input, frame = std::move(*frame)](Batch& batch, Turn& /*turn*/) mutable {
    batch = naming_the_file(input, [&] { return decode_frame(std::move(frame)); });
  };
}

std::unique_ptr<Source> make_rec_source(const std::string& path) { return std::make_unique<RecSource>(path); }

std::unique_ptr<Source> make_rec_source(Descriptor descriptor, std::string name) {
  return std::make_unique<RecSource>(std::move(descriptor), std::move(name));
}

}  // namespace filter
