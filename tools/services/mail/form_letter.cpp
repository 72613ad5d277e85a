#include "tools/services/mail/form_letter.hpp"

#include "libfilter/base/unicode.hpp"

namespace filter::mail {
namespace {

// At the commas outside quotes and braces.
std::vector<std::string_view> split_recipients(std::string_view list) {
  std::vector<std::string_view> recipients;
  size_t start = 0;
  for (size_t at = 0; at < list.size(); ++at) {
    if (list[at] == '"' || list[at] == '{') {
      at = std::min(list.find(list[at] == '"' ? '"' : '}', at + 1), list.size());
    } else if (list[at] == ',') {
      recipients.push_back(list.substr(start, at - start));
      start = at + 1;
    }
  }
  recipients.push_back(list.substr(start));
  return recipients;
}

}  // namespace

FormLetter::FormLetter(std::string_view from, const std::vector<std::string>& to, std::string_view subject,
                       std::string_view body)
    : from_(parse_address(from)), subject_(parse(subject)), body_(parse(body)) {
  for (const std::string& list : to) {
    for (const std::string_view recipient : split_recipients(list)) to_.push_back(parse_address(recipient));
  }
}

FormLetter::Text FormLetter::parse(std::string_view text) {
  Text pieces;
  for (std::string_view rest = text; !rest.empty();) {
    size_t size = std::min(rest.find_first_of("{}"), rest.size());
    if (size > 0) {
      pieces.emplace_back(std::string(rest.substr(0, size)));
    } else if (rest.starts_with("{{") || rest.starts_with("}}")) {
      size = 2;
      pieces.emplace_back(std::string(1, rest[0]));
    } else {
      const size_t closer = rest.find('}');
      if (closer == std::string_view::npos || closer < 2)
        fail_usage("{} has a stray brace; write {{field}} for a value, and double a brace to keep it",
                   in_quotes(text));
      size = closer + 1;
      pieces.emplace_back(fields_.size());
      fields_.emplace_back(std::string(rest.substr(1, closer - 1)));
    }
    rest.remove_prefix(size);
  }
  return pieces;
}

FormLetter::Text FormLetter::parse_address(std::string_view text) {
  const size_t fields_before = fields_.size();
  Text pieces = parse(text);
  if (fields_.size() == fields_before && !parse_mailbox(fill(pieces, {})))
    fail_usage("{} is not a mail address; write ada@example.com, or Ada <ada@example.com>", in_quotes(text));
  return pieces;
}

std::string FormLetter::fill(const Text& text, const std::vector<std::string_view>& values) {
  std::string filled;
  for (const auto& piece : text) {
    const size_t* const position = std::get_if<size_t>(&piece);
    filled += position != nullptr ? values[*position] : std::string_view(std::get<std::string>(piece));
  }
  return filled;
}

Mailbox FormLetter::fill_address(const Text& text, const std::vector<std::string_view>& values) const {
  const std::string filled = fill(text, values);
  if (std::optional<Mailbox> mailbox = parse_mailbox(filled)) return std::move(*mailbox);
  std::string_view field;
  for (const auto& piece : text) {
    if (const size_t* const position = std::get_if<size_t>(&piece)) field = fields_[*position].name();
  }
  fail(ErrorClass::constraint, "{} gives {}, which is not one mail address in ASCII", printable(field),
       in_quotes(filled));
}

Message FormLetter::fill(const std::vector<std::string_view>& values) const {
  Message message = {
      fill_address(from_, values), {}, fill(subject_, values), fill(body_, values), std::nullopt};
  for (const Text& recipient : to_) message.to.push_back(fill_address(recipient, values));
  return message;
}

}  // namespace filter::mail
