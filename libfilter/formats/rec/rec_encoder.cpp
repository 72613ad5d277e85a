#include "libfilter/formats/rec/rec_encoder.hpp"

#include <algorithm>

#include "libfilter/stream/frame.hpp"

namespace filter {
namespace {

class RecEncoder final : public Encoder {
 public:
  void begin(std::span<const std::string> /*fields*/, Bytes& out) override { out.append(stream_first_line); }

  void encode(Batch& batch, bool /*first*/, Bytes& out) const override {
    if (!batch.fields_known) {
      // The keys of JSON records that were filtered out can be data too.
      std::vector<uint32_t> used = batch.used_columns();
      std::ranges::sort(used);
      batch.keep_columns(used);
    }
    batch.live = false;
    const OutgoingFrame frame = make_batch_frame(batch);
    out.append(frame.head);
    out.append(frame.data);
  }

  void end(bool /*empty*/, Bytes& out) const override { out.append(make_frame(FrameType::end).head); }
};

}  // namespace

std::unique_ptr<Encoder> make_rec_encoder() { return std::make_unique<RecEncoder>(); }

}  // namespace filter
