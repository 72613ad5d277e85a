#pragma once

#include <string>
#include <variant>
#include <vector>

#include "libfilter/record/field.hpp"
#include "tools/services/mail/message.hpp"

namespace filter::mail {

// The texts of a mail, in which {field} stands for a record's value, and {{ and }} for braces.
class FormLetter {
 public:
  // Each of `to` may list several recipients, with commas. A comma in a value never adds one.
  FormLetter(std::string_view from, const std::vector<std::string>& to, std::string_view subject,
             std::string_view body);

  const std::vector<Field>& fields() const { return fields_; }

  // `values` are those of fields(). Throws a constraint error for an address that is none.
  Message fill(const std::vector<std::string_view>& values) const;

 private:
  // Literal text, and positions in fields_.
  using Text = std::vector<std::variant<std::string, size_t>>;

  Text parse(std::string_view text);
  Text parse_address(std::string_view text);
  static std::string fill(const Text& text, const std::vector<std::string_view>& values);
  Mailbox fill_address(const Text& text, const std::vector<std::string_view>& values) const;

  std::vector<Field> fields_;
  Text from_;
  std::vector<Text> to_;
  Text subject_;
  Text body_;
};

}  // namespace filter::mail
