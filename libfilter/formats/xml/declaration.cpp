#include "libfilter/formats/xml/declaration.hpp"

#include "libfilter/base/error.hpp"
#include "libfilter/base/lines.hpp"
#include "libfilter/base/unicode.hpp"

namespace filter {
namespace {

// With any white space before it. Read byte by byte, so that a live input is never kept waiting.
std::string_view peek_declaration(Input& input) {
  constexpr std::string_view opening = "<?xml";
  for (size_t size = 1; size < 1024; ++size) {
    const std::string_view start = input.peek(size);
    if (start.size() < size) break;
    const std::string_view text = start.substr(std::min(start.find_first_not_of(" \t\r\n"), size));
    const bool possible =
        text.size() <= opening.size() ? opening.starts_with(text) : is_space(text[opening.size()]);
    if (!possible) break;
    if (text.ends_with("?>")) return start;
  }
  return "";
}

std::string encoding_in(std::string_view declaration) {
  const size_t quote = declaration.find_first_of("\"'", declaration.find("encoding"));
  if (quote == std::string_view::npos) return "";
  const std::string_view rest = declaration.substr(quote + 1);
  return std::string(rest.substr(0, rest.find_first_of("\"'")));
}

}  // namespace

void take_xml_declaration(Input& input, bool decoded, uint64_t& line) {
  // A UTF-8 byte order mark has been skipped, and outranks a declaration that an editor left as it was.
  decoded = decoded || input.position() == 3;
  if (const std::string_view mark = input.peek(2); !decoded && (mark == "\xFF\xFE" || mark == "\xFE\xFF")) {
    input.transcode_from("UTF-16");
    decoded = true;
  }
  const std::string_view declaration = peek_declaration(input);
  const std::string encoding = encoding_in(declaration);
  line += count_line_ends(declaration);
  input.skip(declaration.size());

  // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
  const std::string name = folded(encoding);
  if (decoded || name.empty() || name == "utf-8" || name.starts_with("utf-16")) return;
  try {
    // After a slash, iconv takes orders such as to drop what it cannot read.
    if (name.find('/') == std::string::npos) return input.transcode_from(encoding);
  } catch (const Error& error) {
    if (error.kind != ErrorClass::usage) throw;
  }
  throw Error(ErrorClass::parse,
              fmt::format("the declared encoding {} is unknown; name the right one with --encoding",
                          in_quotes(encoding)),
              {input.name(), line});
}

}  // namespace filter
