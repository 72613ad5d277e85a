#include "libfilter/formats/json/indexer.hpp"

#include <simdjson.h>

namespace filter {

struct JsonIndexer::Parser {
  std::unique_ptr<simdjson::internal::dom_parser_implementation> stage;
};

JsonIndexer::JsonIndexer() : parser_(std::make_unique<Parser>()) {}
JsonIndexer::~JsonIndexer() = default;

JsonTokens JsonIndexer::index(std::string_view text) {
  static constexpr uint32_t nothing = 0;
  auto& stage = parser_->stage;
  if (!stage || stage->capacity() < text.size()) {
    const size_t capacity = text.size() + text.size() / 4 + 1024;
    if (simdjson::get_active_implementation()->create_dom_parser_implementation(capacity, 1, stage) !=
        simdjson::SUCCESS)
      throw std::bad_alloc();
  }
  JsonTokens none = {text.data(), &nothing, &nothing, nullptr};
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

}  // namespace filter
