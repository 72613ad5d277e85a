#include "libfilter/formats/file_sink.hpp"

#include "libfilter/io/archive_output.hpp"

namespace filter {
namespace {

class FileSink final : public Sink {
 public:
  FileSink(const std::string& path, std::shared_ptr<Document> document)
      : output_(path, document->compression()), document_(std::move(document)) {}

  void write(Batch& batch, Turn& turn) override {
    if (batch.is_vacant()) return;
    Bytes text(1 << 21);
    bool first = false;
    turn.in_order([&] {
      document_->admit(batch);
      if (!std::exchange(begun_, true)) document_->begin(text);
      first = !has_records_;
      has_records_ = has_records_ || !batch.rows.empty();
    });
    document_->encode(batch, first, text);
    // The stages before this one are waiting to reuse their buffers.
    batch.buffers.clear();
    if (text.size() > 0) text = document_->pack(std::move(text));

    turn.wait();
    records_ += batch.rows.size() - batch.rejects.size();
    if (!output_.write(text.view())) turn.satisfied();
  }

  void commit() override {
    Bytes text;
    if (!begun_) document_->begin(text);
    document_->end(records_, text);
    if (text.size() > 0) output_.write(document_->pack(std::move(text)).view());
    output_.commit();
  }

  int watched_pipe() const override { return output_.pipe(); }

 private:
  ArchiveOutput output_;
  std::shared_ptr<Document> document_;
  bool begun_ = false;
  bool has_records_ = false;
  uint64_t records_ = 0;
};

}  // namespace

std::unique_ptr<Sink> make_file_sink(const std::string& path, std::shared_ptr<Document> document) {
  return std::make_unique<FileSink>(path, std::move(document));
}

}  // namespace filter
