#include "libfilter/formats/file_sink.hpp"

#include "libfilter/io/output.hpp"

namespace filter {
namespace {

class FileSink final : public Sink {
 public:
  FileSink(const std::string& path, std::shared_ptr<Document> document)
      : output_(path), document_(std::move(document)) {}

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
    wrote_ = wrote_ || text.size() > 0;
    if (!output_.write(text.view())) turn.satisfied();
  }

  void commit() override {
    Bytes text;
    if (!begun_) document_->begin(text);
    document_->end(records_, text);
    // An archive of nothing still needs one member.
    if (text.size() > 0 || !wrote_) output_.write(document_->pack(std::move(text)).view());
    output_.commit();
  }

  void abort(const Error& /*why*/) override {
    // Each member is whole, so an archive that is being written directly would otherwise pass for complete.
    if (document_->is_compressed())
      write_last_words(output_.descriptor(), document_->pack(Bytes()).view().substr(0, 5));
  }

  int watched_pipe() const override {
    return is_pipe_or_socket(output_.descriptor()) ? output_.descriptor() : -1;
  }

 private:
  Output output_;
  std::shared_ptr<Document> document_;
  bool begun_ = false;
  bool has_records_ = false;
  bool wrote_ = false;
  uint64_t records_ = 0;
};

}  // namespace

std::unique_ptr<Sink> make_file_sink(const std::string& path, std::shared_ptr<Document> document) {
  return std::make_unique<FileSink>(path, std::move(document));
}

}  // namespace filter
