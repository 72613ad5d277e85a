#include "libfilter/formats/by/strands.hpp"

#include "libfilter/base/error.hpp"
#include "libfilter/io/buffer.hpp"

namespace filter {
namespace {

constexpr size_t most_held = 12 << 20;
constexpr size_t transfer_size = 512 << 10;

}  // namespace

void Strands::append(size_t strand, std::string_view bytes) {
  if (strand >= strands_.size()) strands_.resize(strand + 1);
  strands_[strand].held += bytes;
  held_ += bytes.size();
  if (held_ > most_held) spill();
}

void Strands::spill() {
  if (!file_) file_.emplace();
  Bytes out(2 * transfer_size);
  const auto write = [&] {
    write_all(file_->descriptor.get(), out.view(), file_->name);
    file_size_ += out.size();
    out.truncate(0);
  };
  for (Strand& strand : strands_) {
    const std::string held = std::move(strand.held);
    strand.held.clear();
    for (size_t at = 0; at < held.size(); at += transfer_size) {
      const std::string_view piece = std::string_view(held).substr(at, transfer_size);
      out.advance_to(store(out.reserve(sizeof(Piece)), strand.last));
      strand.last = {file_size_ + out.size(), piece.size()};
      out.append(piece);
      if (out.size() >= transfer_size) write();
    }
  }
  write();
  held_ = 0;
}

void Strands::read(size_t strand, const std::function<void(std::string_view)>& take) const {
  std::vector<Piece> pieces;
  for (Piece piece = strands_[strand].last; piece.size > 0;) {
    pieces.push_back(piece);
    read_file({reinterpret_cast<char*>(&piece), sizeof piece}, piece.offset - sizeof piece);
  }
  const BufferPtr buffer = Buffer::allocate(transfer_size);
  for (size_t i = pieces.size(); i-- > 0;) {
    read_file({buffer->data(), pieces[i].size}, pieces[i].offset);
    take({buffer->data(), pieces[i].size});
  }
  const std::string_view held = strands_[strand].held;
  for (size_t at = 0; at < held.size(); at += transfer_size) take(held.substr(at, transfer_size));
}

void Strands::read_file(std::span<char> into, uint64_t offset) const {
  if (read_at(file_->descriptor.get(), into, offset, file_->name) < into.size())
    fail(ErrorClass::system, "{} has become shorter", file_->name);
}

}  // namespace filter
