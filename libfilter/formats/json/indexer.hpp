#pragma once

#include <memory>
#include <string_view>

#include "libfilter/record/json_tokens.hpp"

namespace filter {

// Finds the tokens of JSON text with the first stage of simdjson, which also checks the UTF-8 and that
// strings are closed. Its second stage is not used: that copies every string and forgets how numbers were
// spelled, where records only need to know where their values are.
class JsonIndexer {
 public:
  JsonIndexer();
  ~JsonIndexer();

  // Valid until the next call. If the text cannot be indexed, there are no tokens and `problem` is set.
  JsonTokens index(std::string_view text);

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace filter
