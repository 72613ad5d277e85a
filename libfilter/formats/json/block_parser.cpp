#include "libfilter/formats/json/block_parser.hpp"

#include "libfilter/base/limits.hpp"
#include "libfilter/base/lines.hpp"
#include "libfilter/base/simd/kernels.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/formats/json/indexer.hpp"
#include "libfilter/formats/json/key_sieve.hpp"
#include "libfilter/formats/json/splitter.hpp"
#include "libfilter/record/builder.hpp"

namespace filter {
namespace {

// Kept from block to block for the sake of its memory.
struct Workspace {
  JsonIndexer tokens;
  RecordIndexer records;
  Arena arena;
};

// Whole numbers, true and false are told with no branch on their size.
inline bool is_atom_padded(std::string_view token) {
  const size_t size = token.size();
  if (token[0] > '9') {
    const uint64_t word = load<uint64_t>(token.data()) << (64 - 8 * std::min<size_t>(size, 8));
    constexpr uint64_t true_word = uint64_t{0x65757274} << 32;
    constexpr uint64_t false_word = uint64_t{0x65736C6166} << 24;
    if (word == true_word + (size - 4) * (false_word - true_word) && size - 4 < 2) return true;
  } else if (first_set(load<Sixteen>(token.data()) - '0' > 9) == size && token[0] != '0') {
    return true;
  }
  return JsonTokens::is_json_atom(token);
}

// Most members are four tokens: a key, a colon, a string or an atom, and a comma or the
// closing brace, with no space before the colon or that end. Checking for just that takes half the
// instructions of following the grammar.
template <typename Add>
[[gnu::always_inline]] inline const uint32_t* take_usual_members(const char* text, const uint32_t* at,
                                                                 const uint32_t* end, Add add) {
  for (char last = ','; last == ',' && end - at >= 4; at += 4) {
    const uint32_t begin = at[2];
    const uint32_t stop = at[3];
    const char* const key = text + at[0];
    const char* const colon = text + at[1];
    last = text[stop];
    if (*key != '"' || load<uint16_t>(colon - 1) != ('"' | ':' << 8) || (last != ',' && last != '}')) break;
    if (text[begin] == '"' ? text[stop - 1] != '"' : !is_atom_padded({text + begin, stop - begin})) break;
    if (!add(std::string_view(key + 1, colon - 1), begin, stop)) break;
  }
  return at;
}

// `sifts` tells the keys that nobody will look at.
template <typename Sifts>
[[gnu::noinline]] const uint32_t* take_expected_members(const char* text, const uint32_t* at,
                                                        const uint32_t* end, uint32_t offset,
                                                        RecordIndexer::Cursor& kept, Sifts sifts) {
  RecordIndexer::Cursor cursor = kept;
  at = take_usual_members(text, at, end, [&](std::string_view key, uint32_t begin, uint32_t stop) {
    return sifts(key) || cursor.add_expected_padded(key, offset + begin, offset + stop);
  });
  kept = cursor;
  return at;
}

template <typename Sifts>
[[gnu::noinline]] const uint32_t* take_unexpected_members(const char* text, const uint32_t* at,
                                                          const uint32_t* end, uint32_t offset,
                                                          RecordIndexer& records, Sifts sifts) {
  return take_usual_members(text, at, end, [&](std::string_view key, uint32_t begin, uint32_t stop) {
    if (sifts(key)) return true;
    if (find_padded(key, [](Sixteen bytes) { return bytes == '\\'; }) < key.size()) return false;
    records.add_unexpected_padded(key, offset + begin, offset + stop);
    return true;
  });
}

class BlockParser {
 public:
  BlockParser(const Block& block, Style strings, Batch& batch, const std::function<void()>& flush,
              Workspace& workspace)
      : block_(block),
        text_(block.text),
        strings_(strings),
        batch_(batch),
        flush_(flush),
        work_(workspace),
        marks_(Buffer::allocate((text_.size() + 65) * sizeof(uint32_t))) {
    marks_end_ = reinterpret_cast<uint32_t*>(marks_->data());
    *marks_end_ = UINT32_MAX;
    place_.mark = marks_end_;
    // A larger block may have a record with too many fields, which takes all its keys to tell.
    if (block.demand && text_.size() < 4 * limits::fields) sieve_ = KeySieve::of(*block.demand);
  }

  // After a bad record, the rest is taken in small pieces, so that the good ones around it are kept.
  void parse_elements(std::string_view text) {
    for (text.remove_prefix(take_records(text, true)); !text.empty();) {
      const std::string_view element = text.substr(0, json_item_size(text));
      if (!take_one(element)) reject(element);
      text.remove_prefix(std::min(element.size() + 1, text.size()));
    }
  }

  void parse_sequence() {
    // In pieces whose text and tokens stay in the cache between simdjson's pass and ours.
    constexpr size_t piece_size = 16 << 10;
    size_t at = 0;
    for (size_t end = 0; at == end && at < text_.size();
         at += take_records(text_.substr(at, end - at), false)) {
      end = next_json_record(text_, std::min(at + piece_size, text_.size()));
    }
    for (size_t tried = 0; at < text_.size();) {
      size_t end = next_line(text_, at);
      at += take_records(text_.substr(at, end - at), false);
      if (at == end) continue;

      const std::string_view line = trim(text_.substr(at, end - at));
      const bool goes_on = (line.starts_with('{') || line.starts_with('[')) && !line.ends_with('}');
      if (goes_on && end > tried) {
        // It may be spread over several lines. If the next is a record of its own, though, this one is cut
        // short.
        tried = next_json_record(text_, end);
        const Failure on_its_line = failure_;
        if (const size_t taken = take_records(text_.substr(at, tried - at), false); taken > 0) {
          at += taken;
          tried = at;
          continue;
        }
        const bool cut_short = text_.substr(end, 1) == "{";
        if (cut_short) failure_ = on_its_line;
        if (!cut_short) end = tried;
      }
      reject(text_.substr(at, end - at));
      at = end;
    }
  }

  size_t line() const { return place_.line; }

  size_t finish() {
    finish_batch();
    find_marks(text_.size());
    advance(place_, text_.size());
    return place_.line;
  }

 private:
  // How far the marks have been followed.
  struct Position {
    const uint32_t* mark = nullptr;
    size_t line = 0;
  };

  struct Failure {
    const char* problem = "";
    const char* where = nullptr;  // null if unknown
  };

  // A piece at a time, just after simdjson has brought it into the cache.
  void find_marks(size_t end) {
    if (end <= marked_) return;
    marks_end_ += kernels().find_json_marks(text_.data(), marked_, end, marks_end_);
    *marks_end_ = UINT32_MAX;
    marked_ = end;
  }

  // Counts the lines up to `end`. Returns the position of a bad escape on the way, or 0.
  size_t advance(Position& position, size_t end) const {
    size_t bad = 0;
    for (; *position.mark < end; ++position.mark) {
      const std::string_view rest(text_.data() + *position.mark, text_.end());
      if (is_line_end(rest[0])) {
        position.line += rest.starts_with("\r\n") ? 0 : 1;
        continue;
      }
      if (bad == 0 && !is_json_escape(rest.substr(1))) bad = *position.mark + 1;
      // An escaped backslash escapes nothing.
      if (rest.starts_with("\\\\") && position.mark[1] == *position.mark + 1) ++position.mark;
    }
    return bad;
  }

  // Returns the size of the prefix whose records were good.
  size_t take_records(std::string_view text, bool commas) {
    JsonTokens tokens = work_.tokens.index(text);
    find_marks(static_cast<size_t>(text.end() - text_.begin()));
    failure_ = {tokens.problem, nullptr};
    if (tokens.problem != nullptr) return 0;
    while (tokens.at != tokens.end) {
      const uint32_t start = *tokens.at;
      if (!take_record(tokens, commas)) {
        work_.records.drop_record();
        return start;
      }
      if (work_.records.is_sparse()) {
        finish_batch();
        flush_();
      }
    }
    return text.size();
  }

  bool take_one(std::string_view element) {
    failure_ = {"a value is missing", nullptr};
    return !trim(element).empty() && take_records(element, true) == element.size();
  }

  template <typename Sifts>
  [[gnu::always_inline]] bool take_object(JsonTokens& tokens, uint32_t offset, Sifts sifts) {
    RecordIndexer& records = work_.records;
    return tokens.read_object(
        1,
        [&](std::string_view key, uint32_t begin, uint32_t end) {
          if (!sifts(key) && !records.cursor.add_expected_padded(key, offset + begin, offset + end))
            records.add(unescape_json(key, work_.arena), offset + begin, offset + end);
        },
        [&](const char* text, const uint32_t* at, const uint32_t* end) {
          at = take_expected_members(text, at, end, offset, records.cursor, sifts);
          return text[at[-1]] == '}' ? at : take_unexpected_members(text, at, end, offset, records, sifts);
        });
  }

  [[gnu::always_inline]] bool take_record(JsonTokens& tokens, bool commas) {
    const auto offset = static_cast<uint32_t>(tokens.text - text_.data());
    const uint32_t start = *tokens.at;
    RecordIndexer& records = work_.records;
    bool good = false;
    if (tokens.peek() == '{') {
      good = sieve_
                 ? take_object(tokens, offset,
                               [&sieve = *sieve_](std::string_view key) { return !sieve.passes_padded(key); })
                 : take_object(tokens, offset, [](std::string_view /*key*/) { return false; });
    } else if (tokens.skip_value()) {
      good = true;
      records.add("value", offset + start, offset + tokens.previous_end());
    }
    if (good && commas && tokens.at != tokens.end) {
      good = tokens.expect(',', "a comma is missing") &&
             (tokens.at != tokens.end || tokens.refuse("a value is missing after the comma"));
    }
    if (!good) {
      failure_ = {tokens.problem, tokens.text + *tokens.at};
      return false;
    }

    advance(place_, offset + start);
    Position after = place_;
    if (const size_t bad = advance(after, offset + *tokens.at); bad != 0) {
      failure_ = {"JSON has no such escape; a backslash is written \\\\", text_.data() + bad - 1};
      return false;
    }
    records.end_record(place_.line);
    place_ = after;
    return true;
  }

  void reject(std::string_view text) {
    find_marks(static_cast<size_t>(text.end() - text_.begin()));
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    const bool placed = failure_.where > text.begin() && failure_.where < text.end();
    const std::string_view shown = placed ? std::string_view(failure_.where, text.end()) : text;
    advance(place_, static_cast<size_t>(shown.begin() - text_.begin()));
    const std::string message =
        !is_valid_utf8(text)
            ? describe_bad_encoding(text)
            : fmt::format("invalid JSON {} {}: {}; mend it, or set such records aside with --rejects FILE",
                          placed ? "at" : "in", in_quotes(shown), failure_.problem);
    reject_text(batch_, work_.records.records(), place_.line, text, message);
  }

  void finish_batch() {
    work_.records.finish(batch_, {.data = text_.data(), .encoding = Encoding::json, .style = strings_}, 0);
    work_.arena.clear();
    batch_.buffers.push_back(block_.buffer);
    batch_.fields_known = false;
    batch_.dress = Dress::jsonl;
  }

  const Block& block_;
  std::string_view text_;
  Style strings_;
  Batch& batch_;
  const std::function<void()>& flush_;
  Workspace& work_;
  std::optional<KeySieve> sieve_;
  BufferPtr marks_;
  uint32_t* marks_end_;
  size_t marked_ = 0;
  Position place_;
  Failure failure_;
};

}  // namespace

size_t parse_json_block(const Block& block, bool elements, Style strings, Batch& batch,
                        const std::function<void()>& flush) {
  // Taken out for the call, so that an exception cannot leave half a block in it.
  thread_local std::unique_ptr<Workspace> kept;
  std::unique_ptr<Workspace> workspace = kept ? std::move(kept) : std::make_unique<Workspace>();
  BlockParser parser(block, strings, batch, flush, *workspace);
  try {
    if (!elements) parser.parse_sequence();
    for (const std::string_view part : block.parts) parser.parse_elements(part);
  } catch (const Error& error) {
    // The limit on fields is met where the place is not known. What later stages throw has their name.
    if (error.kind != ErrorClass::system || !error.stage.empty()) throw;
    throw Error(ErrorClass::parse, error.what(), {"", parser.line()});
  }
  const size_t lines = parser.finish();
  kept = std::move(workspace);
  return lines;
}

}  // namespace filter
