#include "libfilter/formats/document.hpp"

#include "libfilter/base/unicode.hpp"

namespace filter {

Encoder& Document::encoder(const Batch& first) {
  if (encoder_) return *encoder_;
  // Lines that have gained or lost a field need a header.
  const bool plain = first.columns.size() == 1 && first.columns[0].name == "line";
  encoder_ = choose_(first.dress == Dress::lines && !plain ? Dress::csv : first.dress);
  return *encoder_;
}

void Document::admit(Batch& batch) {
  if (!encoder(batch).has_columns()) return;
  if (!fields_) fields_ = batch.names();
  if (const std::optional<std::string> extra = batch.conform(*fields_)) {
    fail(ErrorClass::system,
         "a later stream has the field {}, which the header lacks; give all the files to one source, or "
         "write JSON",
         in_quotes(*extra));
  }
}

void Document::begin(Bytes& out) {
  if (options_.byte_order_mark) out.append("\xEF\xBB\xBF");
  if (!options_.header.empty()) {
    out.append(options_.header);
    out.append(options_.encoder.line_end());
  }
  encoder(Batch()).begin(fields_.value_or(std::vector<std::string>()), out);
}

void Document::end(uint64_t records, Bytes& out) const {
  encoder_->end(records == 0, out);
  if (options_.footer.empty()) return;
  constexpr std::string_view count = "{count}";
  std::string_view rest = options_.footer;
  for (size_t at = 0; (at = rest.find(count)) != std::string_view::npos;
       rest.remove_prefix(at + count.size())) {
    out.append(rest.substr(0, at));
    out.append(std::to_string(records));
  }
  out.append(rest);
  out.append(options_.encoder.line_end());
}

Bytes Document::pack(Bytes text) const {
  if (options_.compression == Compression::none) return text;
  Bytes packed(text.size() + text.size() / 64);
  compress(text.view(), options_.compression, options_.level, packed);
  return packed;
}

}  // namespace filter
