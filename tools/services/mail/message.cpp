#include "tools/services/mail/message.hpp"

#include <fmt/chrono.h>
#include <nettle/base64.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "libfilter/base/bytes.hpp"
#include "libfilter/base/random.hpp"
#include "libfilter/base/unicode.hpp"

namespace filter::mail {
namespace {

// Mail allows 998, which leaves room for a header's name and an address.
constexpr size_t longest_line = 700;

bool is_graphic(char c) { return c >= ' ' && c <= '~'; }

bool is_alphanumeric_or(char c, std::string_view others) {
  return (is_graphic(c) && std::isalnum(c) != 0) || others.find(c) != std::string_view::npos;
}

void append_base64(std::string& out, std::string_view bytes) {
  const size_t start = out.size();
  out.resize(start + BASE64_ENCODE_RAW_LENGTH(bytes.size()));
  base64_encode_raw(&out[start], bytes.size(), reinterpret_cast<const uint8_t*>(bytes.data()));
}

// Ends the headers of a part, and adds its content.
void append_base64_part(std::string& out, std::string_view bytes) {
  constexpr size_t bytes_per_line = 57;
  out += "Content-Transfer-Encoding: base64\r\n\r\n";
  out.reserve(out.size() + (bytes.size() / bytes_per_line + 2) * 78);
  for (size_t at = 0; at < bytes.size(); at += bytes_per_line) {
    append_base64(out, bytes.substr(at, bytes_per_line));
    out += "\r\n";
  }
}

// With one space for each run of line breaks and other control characters.
std::string on_one_line(std::string_view text) {
  std::string line;
  for (const char c : trim(text)) {
    const bool is_control = static_cast<unsigned char>(c) < ' ' || c == '\x7F';
    if (!is_control || !line.ends_with(' ')) line += is_control ? ' ' : c;
  }
  return line;
}

// Whether it can stand in a header as it is. A reader would decode what follows =?.
bool is_plain(std::string_view text) {
  return text.size() <= longest_line && std::ranges::all_of(text, is_graphic) &&
         text.find("=?") == std::string_view::npos;
}

// RFC 2047. Each word holds whole characters, and fits a line.
std::string encoded_words(std::string_view text) {
  constexpr size_t bytes_per_word = 39;
  std::string words;
  while (!text.empty()) {
    const std::string_view part =
        text.substr(0, std::max<size_t>(valid_utf8_prefix(text.substr(0, bytes_per_word)), 1));
    text.remove_prefix(part.size());
    words += words.empty() ? "=?utf-8?B?" : "\r\n =?utf-8?B?";
    append_base64(words, part);
    words += "?=";
  }
  return words;
}

bool can_be_quoted(std::string_view text) {
  return is_plain(text) && text.find_first_of("\"\\") == std::string_view::npos;
}

std::string spell(const Mailbox& mailbox) {
  const std::string name = on_one_line(mailbox.name);
  if (name.empty()) return mailbox.address;
  return fmt::format("{} <{}>", can_be_quoted(name) ? '"' + name + '"' : encoded_words(name),
                     mailbox.address);
}

void append_text_part(std::string& out, std::string_view body) {
  std::string text;
  bool plain = true;
  while (!body.empty()) {
    const std::string_view line = body.substr(0, body.find_first_of("\r\n"));
    body.remove_prefix(line.size());
    body.remove_prefix(body.starts_with("\r\n") ? 2 : body.empty() ? 0 : 1);
    plain = plain && line.size() <= longest_line &&
            std::ranges::all_of(line, [](char c) { return is_graphic(c) || c == '\t'; });
    text.append(line).append("\r\n");
  }
  out += "Content-Type: text/plain; charset=utf-8\r\n";
  if (plain) {
    out.append("\r\n").append(text);
  } else {
    append_base64_part(out, text);
  }
}

std::string_view media_type(std::string_view file_name) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 9> types = {{
      {".csv", "text/csv"},
      {".gz", "application/gzip"},
      {".html", "text/html"},
      {".json", "application/json"},
      {".pdf", "application/pdf"},
      {".svg", "image/svg+xml"},
      {".tsv", "text/tab-separated-values"},
      {".txt", "text/plain"},
      {".xml", "application/xml"},
  }};
  for (const auto& [extension, type] : types) {
    if (folded(file_name).ends_with(extension)) return type;
  }
  return "application/octet-stream";
}

void append_attachment_part(std::string& out, const Attachment& file) {
  const std::string_view type = media_type(file.name);
  const bool is_text = type.starts_with("text/") && is_valid_utf8(file.content);
  out += fmt::format("Content-Type: {}{}\r\nContent-Disposition: attachment; ", type,
                     is_text ? "; charset=utf-8" : "");
  if (can_be_quoted(file.name)) {
    out += fmt::format("filename=\"{}\"", file.name);
  } else {
    // RFC 2231.
    out += "filename*=utf-8''";
    for (const char c : on_one_line(file.name))
      out +=
          is_alphanumeric_or(c, ".-_") ? std::string(1, c) : fmt::format("%{:02X}", static_cast<uint8_t>(c));
  }
  out += "\r\n";
  append_base64_part(out, file.content);
}

std::string unguessable_word() { return random_name() + random_name(); }

}  // namespace

std::optional<Mailbox> parse_mailbox(std::string_view text) {
  std::string_view address = trim(text);
  std::string_view name;
  if (const size_t bracket = address.rfind('<');
      bracket != std::string_view::npos && address.ends_with('>')) {
    name = trim(address.substr(0, bracket));
    if (name.size() > 1 && name.starts_with('"') && name.ends_with('"'))
      name = name.substr(1, name.size() - 2);
    address = trim(address.substr(bracket + 1, address.size() - bracket - 2));
  }
  const size_t at = address.find('@');
  const auto is_made_of = [](std::string_view part, std::string_view others) {
    return !part.empty() && std::ranges::all_of(part, [&](char c) { return is_alphanumeric_or(c, others); });
  };
  if (at == std::string_view::npos || address.size() > 254 ||
      !is_made_of(address.substr(0, at), ".!#$%&'*+-/=?^_`{|}~") ||
      !is_made_of(address.substr(at + 1), ".-")) {
    return std::nullopt;
  }
  return Mailbox{std::string(name), std::string(address)};
}

std::string compose(const Message& message) {
  std::string recipients;
  for (const Mailbox& mailbox : message.to)
    recipients += (recipients.empty() ? "" : ",\r\n ") + spell(mailbox);
  const std::string subject = on_one_line(message.subject);
  std::string out = fmt::format(
      "Date: {:%a, %d %b %Y %H:%M:%S} +0000\r\nMessage-ID: <{}{}>\r\nFrom: {}\r\nTo: {}\r\nSubject: {}\r\n"
      "Auto-Submitted: auto-generated\r\nMIME-Version: 1.0\r\n",
      fmt::gmtime(std::time(nullptr)), unguessable_word(),
      message.from.address.substr(message.from.address.find('@')), spell(message.from), recipients,
      is_plain(subject) ? subject : encoded_words(subject));
  if (!message.attachment) {
    append_text_part(out, message.body);
    return out;
  }
  const std::string boundary = unguessable_word();
  out += fmt::format("Content-Type: multipart/mixed; boundary={0}\r\n\r\n--{0}\r\n", boundary);
  append_text_part(out, message.body);
  out += fmt::format("\r\n--{}\r\n", boundary);
  append_attachment_part(out, *message.attachment);
  out += fmt::format("--{}--\r\n", boundary);
  return out;
}

}  // namespace filter::mail
