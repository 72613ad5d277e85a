#include "libfilter/formats/rec/rec_source.hpp"

#include "libfilter/stream/frame_reader.hpp"

namespace filter {
namespace {

class RecSource final : public Source {
 public:
  explicit RecSource(const std::string& path) : input_(path, alarm_) {}
  RecSource(Descriptor descriptor, std::string name)
      : input_(std::move(descriptor), std::move(name), alarm_) {}

  Task next() override {
    std::optional<IncomingFrame> frame = placed([&] { return frames_.next(); });
    if (!frame) return {};
    return [this, frame = std::move(*frame)](Batch& batch, Turn& /*turn*/) mutable {
      batch = placed([&] { return decode_frame(std::move(frame)); });
    };
  }

  void interrupt() override { alarm_.raise(); }

 private:
  template <typename Read>
  std::invoke_result_t<Read> placed(Read read) const {
    try {
      return read();
    } catch (Error& error) {
      if (input_.is_regular_file() && input_.name() != "stdin") error.place.file = input_.name();
      throw;
    }
  }

  Alarm alarm_;
  Input input_;
  FrameReader frames_{input_};
};

}  // namespace

std::unique_ptr<Source> make_rec_source(const std::string& path) { return std::make_unique<RecSource>(path); }

std::unique_ptr<Source> make_rec_source(Descriptor descriptor, std::string name) {
  return std::make_unique<RecSource>(std::move(descriptor), std::move(name));
}

}  // namespace filter
