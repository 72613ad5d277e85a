#pragma once

// A mail as it travels (RFC 5322 and MIME). Whatever is in a text, it stays inside its own header or part.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace filter::mail {

struct Mailbox {
  std::string name;  // may be empty
  std::string address;
};

// From `ada@example.com` or `Ada Byron <ada@example.com>`. Nothing unless it is exactly one plain address.
std::optional<Mailbox> parse_mailbox(std::string_view text);

struct Attachment {
  std::string name;
  std::string content;
};

struct Message {
  Mailbox from;
  std::vector<Mailbox> to;
  std::string subject;
  std::string body;
  std::optional<Attachment> attachment;
};

// In ASCII, with CRLF line ends.
std::string compose(const Message& message);

}  // namespace filter::mail
