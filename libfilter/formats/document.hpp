#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libfilter/formats/open_sink.hpp"
#include "libfilter/stream/wire.hpp"

namespace filter {

// Everything about a file's bytes but where they go: the format, the lines around it, and the compression.
// The result of each call is a whole member of the archive, if it is one.
class Document {
 public:
  // `choose` is called once, with the dress of the first batch.
  Document(SinkOptions options, std::function<std::unique_ptr<Encoder>(Dress)> choose)
      : options_(std::move(options)), choose_(std::move(choose)) {}

  Encoder& encoder(const Batch& first);

  // Learns the fields from the first batch, and gives later ones the same. Batches must come in order.
  void admit(Batch& batch);

  void begin(Bytes& out);
  // Any number of threads at once.
  void encode(Batch& batch, bool first, Bytes& out) const { encoder_->encode(batch, first, out); }
  void end(uint64_t records, Bytes& out) const;

  // The options that shape the bytes, as text that is equal if they are.
  std::string settings() const;
  // What begin() went by. restore() stands for the first admit() and for begin(), and returns its bytes.
  void save(WireWriter& wire) const;
  Bytes restore(WireReader& wire);

  // Compresses `text`, if the file is to be.
  Bytes pack(Bytes text) const;
  Compression compression() const { return options_.compression; }

 private:
  SinkOptions options_;
  std::function<std::unique_ptr<Encoder>(Dress)> choose_;
  std::unique_ptr<Encoder> encoder_;
  std::optional<std::vector<std::string>> fields_;
  Dress dress_ = Dress::csv;
  bool is_restored_ = false;
};

}  // namespace filter
