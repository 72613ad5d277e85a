#include "libfilter/record/json_tokens.hpp"

#include <simdjson.h>

#include <algorithm>
#include <cctype>

#include "libfilter/base/limits.hpp"

namespace filter {

struct JsonIndexer::Parser {
  std::unique_ptr<simdjson::internal::dom_parser_implementation> stage;
};

JsonIndexer::JsonIndexer() : parser_(std::make_unique<Parser>()) {}
JsonIndexer::~JsonIndexer() = default;

JsonIndexer::Tokens JsonIndexer::index(std::string_view text) {
  static constexpr uint32_t nothing = 0;
  auto& stage = parser_->stage;
  if (!stage || stage->capacity() < text.size()) {
    const size_t capacity = text.size() + text.size() / 4 + 1024;
    if (simdjson::get_active_implementation()->create_dom_parser_implementation(capacity, 1, stage) !=
        simdjson::SUCCESS)
      throw std::bad_alloc();
  }
  Tokens none = {text.data(), &nothing, &nothing, nullptr};
  switch (stage->stage1(reinterpret_cast<const uint8_t*>(text.data()), text.size(),
                        simdjson::stage1_mode::regular)) {
    case simdjson::SUCCESS: break;
    case simdjson::EMPTY: return none;
    case simdjson::UNCLOSED_STRING: none.refuse("a string is not closed"); return none;
    case simdjson::UNESCAPED_CHARS:
      none.refuse("a string holds a bare line break, tab or other control character");
      return none;
    default: none.refuse("it is not UTF-8"); return none;
  }
  const uint32_t* const first = stage->structural_indexes.get();
  return {text.data(), first, first + stage->n_structural_indexes, nullptr};
}

bool JsonIndexer::Tokens::skip_nested(size_t depth) {
  static_assert(limits::nesting == 1000);
  if (depth > limits::nesting)
    return refuse("lists and objects are nested over 1000 deep, which is the limit");
  if (peek() == '{')
    return read_object(
        depth, [](auto... /*member*/) {},
        [](const char* /*text*/, const uint32_t* first, const uint32_t* /*end*/) { return first; });
  ++at;
  if (peek() == ']') return expect(']', "");
  do {
    if (!skip_value(depth)) return false;
  } while (peek() == ',' && expect(',', ""));
  return expect(']', "a comma or a closing bracket is missing");
}

bool is_json_escape(std::string_view rest) {
  switch (rest.empty() ? '\0' : rest[0]) {
    case '"':
    case '\\':
    case '/':
    case 'b':
    case 'f':
    case 'n':
    case 'r':
    case 't': return true;
    case 'u':
      return rest.size() > 4 &&
             std::ranges::all_of(rest.substr(1, 4), [](unsigned char c) { return std::isxdigit(c) != 0; });
    default: return false;
  }
}

bool is_json(std::string_view text) {
  for (size_t at = text.find('\\'); at != std::string_view::npos; at = text.find('\\', at + 2)) {
    if (!is_json_escape(text.substr(at + 1))) return false;
  }
  thread_local JsonIndexer indexer;
  JsonIndexer::Tokens tokens = indexer.index(text);
  return tokens.skip_value() && tokens.at == tokens.end;
}

}  // namespace filter
