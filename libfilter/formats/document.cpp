#include "libfilter/formats/document.hpp"

#include "libfilter/base/unicode.hpp"

namespace filter {

Encoder& Document::encoder(const Batch& first) {
  if (encoder_) return *encoder_;
  // Lines that have gained or lost a field need a header.
  const bool plain = first.columns.size() == 1 && first.columns[0].name == "line";
  dress_ = first.dress == Dress::lines && !plain ? Dress::csv : first.dress;
  encoder_ = choose_(dress_);
  return *encoder_;
}

void Document::admit(Batch& batch) {
  if (!encoder(batch).has_columns()) return;
  if (!fields_) fields_ = batch.names();
  if (const std::optional<std::string> extra = batch.conform(*fields_)) {
    if (is_restored_) {
      fail(
          ErrorClass::system,
          "the field {} is new since the last commit, and the header lacks it; drop it, or start afresh with "
          "fjob abandon",
          in_quotes(*extra));
    }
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

std::string Document::settings() const {
  const EncoderOptions& encoder = options_.encoder;
  WireWriter wire;
  for (const std::string& text : {options_.format, options_.header, encoder.widths.value_or(""),
                                  encoder.root.value_or(""), encoder.record.value_or("")})
    wire.put_text(text);
  for (const Field& key : options_.by) wire.put_text(key.name());
  wire.put(options_.compression);
  for (const char sign : {encoder.delimiter.value_or(0), encoder.decimal_mark.value_or(0)}) wire.put(sign);
  for (const bool flag : {options_.byte_order_mark, encoder.header, encoder.crlf}) wire.put(flag);
  return wire.bytes();
}

void Document::save(WireWriter& wire) const {
  wire.put(dress_);
  wire.put<uint8_t>(fields_ ? 1 : 0);
  if (!fields_) return;
  wire.put_count(fields_->size());
  for (const std::string& field : *fields_) wire.put_text(field);
}

Bytes Document::restore(WireReader& wire) {
  is_restored_ = true;
  dress_ = wire.get_choice(Dress::lines);
  encoder_ = choose_(dress_);
  if (wire.get<uint8_t>() != 0) {
    for (std::string& field : fields_.emplace(wire.get_count())) field = wire.get_text();
  }
  Bytes head;
  begin(head);
  return head;
}

Bytes Document::pack(Bytes text) const {
  if (options_.compression == Compression::none) return text;
  Bytes packed(text.size() + text.size() / 64);
  compress(text.view(), options_.compression, options_.level, packed);
  return packed;
}

}  // namespace filter
