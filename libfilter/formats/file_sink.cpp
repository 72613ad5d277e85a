#include "libfilter/formats/file_sink.hpp"

#include "libfilter/formats/partial_file.hpp"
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
    has_head_ = true;
    if (partial_) {
      partial_->append(text.view());
    } else if (!output_.write(text.view())) {
      turn.satisfied();
    }
  }

  void commit() override {
    if (Bytes text = ending(); text.size() > 0) output_.write(document_->pack(std::move(text)).view());
    output_.commit();
  }

  std::optional<Recovery> recover(const std::string& key) override {
    if (output_.target().empty()) return std::nullopt;
    partial_ = std::make_unique<PartialFile>(output_.target(), key, document_->settings(),
                                             PartialFile::Use::content);
    if (const std::string_view state = partial_->state().value_or(""); !state.empty()) {
      WireReader wire(state);
      records_ = wire.get<uint64_t>();
      document_->restore(wire);
      begun_ = has_head_ = true;
      has_records_ = records_ > 0;
    }
    return partial_->recovery();
  }

  void commit_with(const std::string& mark, bool last) override {
    if (last) {
      // An archive of nothing still needs one member.
      if (Bytes text = ending(); text.size() > 0 || partial_->size() == 0)
        partial_->append(document_->pack(std::move(text)).view());
      return partial_->publish(mark);
    }
    WireWriter state;
    if (has_head_) {
      state.put(records_);
      document_->save(state);
    }
    partial_->save(mark, state.bytes());
  }

  int watched_pipe() const override { return output_.pipe(); }

 private:
  Bytes ending() {
    Bytes text;
    if (!begun_) document_->begin(text);
    document_->end(records_, text);
    return text;
  }

  ArchiveOutput output_;
  std::unique_ptr<PartialFile> partial_;  // takes its place in a job
  std::shared_ptr<Document> document_;
  // Of the batches that have been admitted, which may be ahead of a mark.
  bool begun_ = false;
  bool has_records_ = false;
  // Of those that have been written.
  bool has_head_ = false;
  uint64_t records_ = 0;
};

}  // namespace

std::unique_ptr<Sink> make_file_sink(const std::string& path, std::shared_ptr<Document> document) {
  return std::make_unique<FileSink>(path, std::move(document));
}

}  // namespace filter
