#include "libfilter/formats/xml/outline.hpp"

#include <algorithm>

#include "libfilter/base/bytes.hpp"
#include "libfilter/base/limits.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/formats/xml/names.hpp"

namespace filter {
namespace {

constexpr size_t none = std::string_view::npos;

enum class Kind : uint8_t { start, end, empty, doctype, other, incomplete };

struct Markup {
  Kind kind;
  size_t begin;
  size_t end;
};

// The position after `closer`.
size_t past(std::string_view text, size_t at, std::string_view closer) {
  at = text.find(closer, at);
  return at == none ? none : at + closer.size();
}

// For what starts with <? or <!.
size_t past_instruction(std::string_view text, size_t at) {
  for (size_t depth = 0; at < text.size(); at = text.find_first_of("<>\"'", at)) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("<?")) {
      at = past(text, at + 2, "?>");
    } else if (rest.starts_with("<!--")) {
      at = past(text, at + 4, "-->");
    } else if (rest.starts_with("<![")) {
      at = past(text, at + 3, "]]>");
    } else if (rest[0] == '<' || rest[0] == '>') {
      // A DOCTYPE has declarations inside it.
      depth = rest[0] == '<' ? depth + 1 : depth - 1;
      ++at;
    } else {
      at = past(text, at + 1, rest.substr(0, 1));
    }
    if (depth == 0) return at;
  }
  return none;
}

[[gnu::always_inline]] inline Markup next_markup(std::string_view text, size_t at) {
  const auto from = [&](size_t position) { return std::string_view(text.data() + position, text.end()); };
  const size_t begin = at + find_padded(from(at), [](Sixteen bytes) { return bytes == '<'; });
  if (begin + 1 >= text.size()) return {Kind::incomplete};
  const char second = text[begin + 1];
  if (second == '!' || second == '?') {
    const size_t end = past_instruction(text, begin);
    return {end == none                      ? Kind::incomplete
            : from(begin).starts_with("<!D") ? Kind::doctype
                                             : Kind::other,
            begin, end};
  }
  // A bare < in text is a common fault, and should spoil only its own record.
  if (is_space(second) || is_digit(second) || second == '=') return {Kind::other, begin, begin + 1};
  for (at = begin + 1; at != none; at = past(text, at + 1, text.substr(at, 1))) {
    at += find_padded(from(at), [](Sixteen bytes) {
      return (bytes == '>') | (bytes == '<') | (bytes == '"') | (bytes == '\'');
    });
    if (at >= text.size()) break;
    if (text[at] == '<') return {Kind::other, begin, at};
    if (text[at] == '>')
      return {second == '/' ? Kind::end : text[at - 1] == '/' ? Kind::empty : Kind::start, begin, at + 1};
  }
  return {Kind::incomplete};
}

std::string_view name_in(std::string_view text, Markup tag) {
  const std::string_view rest = text.substr(tag.begin + (tag.kind == Kind::end ? 2 : 1));
  return rest.substr(
      0, find_padded(rest, [](Sixteen bytes) { return (bytes <= ' ') | (bytes == '/') | (bytes == '>'); }));
}

// The tag that closes an element.
Markup last_tag(std::string_view text, Markup tag) {
  for (size_t depth = tag.kind == Kind::start ? 1 : 0; depth > 0;) {
    tag = next_markup(text, tag.end);
    if (tag.kind == Kind::incomplete || depth > limits::nesting) return {Kind::incomplete};
    depth += static_cast<size_t>(tag.kind == Kind::start) - static_cast<size_t>(tag.kind == Kind::end);
  }
  return tag;
}

}  // namespace

std::optional<XmlOutline::Piece> XmlOutline::next(std::string_view text, size_t at) {
  const Markup markup = next_markup(text, at);
  if (markup.kind == Kind::incomplete) return std::nullopt;
  const std::string_view whole = text.substr(markup.begin, markup.end - markup.begin);
  if (open_.size() == 1 && (!trim(text.substr(at, markup.begin - at)).empty() || whole.starts_with("<![")))
    met_text_in_root_ = true;

  if (markup.kind == Kind::doctype) {
    context_ += whole;
  } else if (markup.kind == Kind::end) {
    if (open_.size() <= 1) return std::nullopt;
    context_.resize(open_.back());
    open_.pop_back();
  } else if (markup.kind != Kind::other) {
    const std::string_view name = name_in(text, markup);
    const bool is_record = record_.empty() ? is_inside_root() : is_named(name, record_);
    met_record_ = met_record_ || is_record;
    if (open_.empty() ? is_record || markup.kind == Kind::empty : open_.size() > limits::nesting)
      return std::nullopt;
    if (is_inside_root()) note_name(local_name(name));
    if (is_record) {
      const Markup last = last_tag(text, markup);
      if (last.kind == Kind::incomplete) return std::nullopt;
      return Piece{markup.begin, last.end, name_in(text, last) == name};
    }
    if (markup.kind == Kind::start) {
      open_.push_back(context_.size());
      context_ += whole;
    }
  }
  return Piece{markup.begin, markup.end, false};
}

void XmlOutline::note_name(std::string_view name) {
  if (names_.size() < 64 && std::ranges::find(names_, name) == names_.end()) names_.emplace_back(name);
}

}  // namespace filter
