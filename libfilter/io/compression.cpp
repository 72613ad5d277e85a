#include "libfilter/io/compression.hpp"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <zstd.h>

#include "libfilter/base/error.hpp"
#include "libfilter/base/unicode.hpp"

namespace filter {
namespace {

// libdeflate's fastest level whose archives of CSV are within 2% of those that gzip makes by default.
constexpr int usual_gzip_level = 5;

class GzipReader final : public ConvertingReader {
 public:
  GzipReader(std::unique_ptr<Reader> from, std::string name)
      : ConvertingReader(std::move(from), std::move(name)) {
    isal_inflate_init(&state_);
  }

 private:
  enum class Phase { between, header, body };

  size_t convert(std::string_view& input, std::span<char> into) override {
    if (phase_ == Phase::between) {
      // Tapes and some servers pad an archive with zeros.
      while (input.starts_with('\0')) input.remove_prefix(1);
      if (input.empty()) return 0;
      isal_inflate_reset(&state_);
      isal_gzip_header_init(&header_);
      state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
      phase_ = Phase::header;
    }
    state_.next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(input.data()));
    state_.avail_in = static_cast<uint32_t>(input.size());
    state_.next_out = reinterpret_cast<uint8_t*>(into.data());
    state_.avail_out = static_cast<uint32_t>(std::min<size_t>(into.size(), 1 << 30));

    // isal_inflate() can read the header itself, but loses its place in one that arrives in pieces.
    int status = ISAL_DECOMP_OK;
    if (phase_ == Phase::header) {
      status = isal_read_gzip_header(&state_, &header_);
      if (status == ISAL_DECOMP_OK) phase_ = Phase::body;
    }
    if (phase_ == Phase::body) status = isal_inflate(&state_);
    if (status < 0) fail_input("the gzip data is damaged; fetch or make the file again");
    if (state_.block_state == ISAL_BLOCK_FINISH) phase_ = Phase::between;
    input.remove_prefix(input.size() - state_.avail_in);
    return static_cast<size_t>(reinterpret_cast<char*>(state_.next_out) - into.data());
  }

  void check_end(std::string_view /*rest*/) override {
    if (phase_ != Phase::between) fail_input("the gzip data is cut short; fetch or make the file again");
  }

  inflate_state state_ = {};
  isal_gzip_header header_ = {};
  Phase phase_ = Phase::between;
};

class ZstdReader final : public ConvertingReader {
 public:
  ZstdReader(std::unique_ptr<Reader> from, std::string name)
      : ConvertingReader(std::move(from), std::move(name)) {
    if (!context_) throw std::bad_alloc();
  }

 private:
  size_t convert(std::string_view& input, std::span<char> into) override {
    if (input.empty() && between_frames_) return 0;
    ZSTD_inBuffer in = {input.data(), input.size(), 0};
    ZSTD_outBuffer out = {into.data(), into.size(), 0};
    const size_t status = ZSTD_decompressStream(context_.get(), &out, &in);
    if (ZSTD_isError(status) != 0)
      fail_input(fmt::format("cannot unpack the zstd data: {}", ZSTD_getErrorName(status)));
    between_frames_ = status == 0;
    input.remove_prefix(in.pos);
    return out.pos;
  }

  void check_end(std::string_view /*rest*/) override {
    if (!between_frames_) fail_input("the zstd data is cut short; fetch or make the file again");
  }

  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), &ZSTD_freeDCtx};
  bool between_frames_ = true;
};

void compress_gzip(std::string_view bytes, int level, Bytes& out) {
  using Compressor = std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)>;
  thread_local Compressor compressor(nullptr, &libdeflate_free_compressor);
  thread_local int compressor_level = 0;
  if (compressor_level != level) compressor.reset(libdeflate_alloc_compressor(level));
  if (!compressor) throw std::bad_alloc();
  compressor_level = level;

  const size_t room = libdeflate_gzip_compress_bound(compressor.get(), bytes.size());
  char* const to = out.reserve(room);
  out.advance_to(to + libdeflate_gzip_compress(compressor.get(), bytes.data(), bytes.size(), to, room));
}

void compress_zstd(std::string_view bytes, int level, Bytes& out) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  &ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);

  const size_t room = ZSTD_compressBound(bytes.size());
  char* const to = out.reserve(room);
  const size_t size = ZSTD_compress2(context.get(), to, room, bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) fail(ErrorClass::system, "cannot compress: {}", ZSTD_getErrorName(size));
  out.advance_to(to + size);
}

}  // namespace

Compression compression_of_content(std::string_view start) {
  if (start.starts_with("\x1F\x8B")) return Compression::gzip;
  if (start.size() < 4) return Compression::none;
  const auto magic = load<uint32_t>(start.data());
  const bool skippable = (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
  return magic == ZSTD_MAGICNUMBER || skippable ? Compression::zstd : Compression::none;
}

Compression strip_compression_suffix(std::string_view& name) {
  const size_t dot = name.rfind('.');
  const std::string suffix = dot == std::string_view::npos ? "" : folded(name.substr(dot));
  if (suffix != ".gz" && suffix != ".zst") return Compression::none;
  name = name.substr(0, dot);
  return suffix == ".gz" ? Compression::gzip : Compression::zstd;
}

std::unique_ptr<Reader> decompress(std::unique_ptr<Reader> from, Compression compression, std::string name) {
  if (compression == Compression::gzip) return std::make_unique<GzipReader>(std::move(from), std::move(name));
  return std::make_unique<ZstdReader>(std::move(from), std::move(name));
}

void compress(std::string_view bytes, Compression compression, int level, Bytes& out) {
  switch (compression) {
    case Compression::none: return out.append(bytes);
    case Compression::gzip: return compress_gzip(bytes, level == 0 ? usual_gzip_level : level, out);
    case Compression::zstd: return compress_zstd(bytes, level, out);
  }
}

}  // namespace filter
