#include <nettle/sha2.h>

#include <algorithm>
#include <array>

#include "libfilter/base/hex.hpp"
#include "libfilter/base/search.hpp"
#include "libfilter/expr/function.hpp"
#include "libfilter/expr/functions/format.hpp"
#include "libfilter/expr/functions/size_limit.hpp"
#include "libfilter/record/compare.hpp"

namespace filter {
namespace {

Value count_of(size_t count) { return Value::of_integer(static_cast<int64_t>(count)); }

// Searching goes by what is seen, so an accent matches however it is encoded.
std::string_view searchable(const RowArguments& given, size_t i) {
  const std::string_view text = text_of(given[i], given.arena);
  const bool ascii = find_padded(text, [](Sixteen bytes) { return bytes >= 0x80; }) >= text.size();
  return ascii ? text : composed(text, given.arena);
}

Value length(const RowArguments& given) {
  if (!given[0].is(Kind::nested)) return count_of(count_characters(searchable(given, 0)));
  size_t count = 0;
  for (JsonItems items(given[0], given.arena); items.next();) ++count;
  return count_of(count);
}

Value lower(const RowArguments& given) { return Value::of_text(to_lower_padded(given.text(0), given.arena)); }
Value upper(const RowArguments& given) { return Value::of_text(to_upper_padded(given.text(0), given.arena)); }
Value trimmed(const RowArguments& given) { return Value::of_text(trim(given.text(0))); }

Value substring(const RowArguments& given) {
  std::string_view text = searchable(given, 0);
  int64_t from = given.integer(1);
  if (from < 0) from = std::max<int64_t>(0, from + static_cast<int64_t>(count_characters(text)));
  if (given.integer(2) < 0) return Value::fault("is no length").blaming(2);
  text.remove_prefix(first_characters(text, static_cast<size_t>(from)).size());
  return Value::of_text(given.size() > 2 ? first_characters(text, static_cast<size_t>(given.integer(2)))
                                         : text);
}

Value replace(const RowArguments& given) {
  std::string_view rest = searchable(given, 0);
  const std::string_view old = searchable(given, 1);
  const std::string_view substitute = given.text(2);
  size_t at = old.empty() ? std::string_view::npos : search_padded(rest, old);
  if (at == std::string_view::npos) return given[0];
  size_t size = rest.size();
  for (std::string_view ahead = rest.substr(at); substitute.size() > old.size();) {
    size += substitute.size() - old.size();
    if (size > limits::record_bytes) return too_long();
    ahead.remove_prefix(old.size());
    const size_t next = search_padded(ahead, old);
    if (next == std::string_view::npos) break;
    ahead.remove_prefix(next);
  }
  char* const start = given.arena.allocate(size + padding);
  char* to = start;
  for (; at != std::string_view::npos; at = search_padded(rest, old)) {
    to = copy_padded(copy_padded(to, rest.substr(0, at)), substitute);
    rest.remove_prefix(at + old.size());
  }
  return Value::of_text({start, copy_padded(to, rest)});
}

Value contains(const RowArguments& given) {
  if (!given[0].is(Kind::nested) || !given.text(0).starts_with('[')) {
    return Value::of_boolean(search_padded(searchable(given, 0), searchable(given, 1)) !=
                             std::string_view::npos);
  }
  for (JsonItems items(given[0], given.arena); items.next();) {
    if (is_true(equal(items.value(), given[1], given.arena))) return Value::of_boolean(true);
  }
  return Value::of_boolean(false);
}

Value starts_with(const RowArguments& given) {
  return Value::of_boolean(searchable(given, 0).starts_with(searchable(given, 1)));
}
Value ends_with(const RowArguments& given) {
  return Value::of_boolean(searchable(given, 0).ends_with(searchable(given, 1)));
}

Value index_of(const RowArguments& given) {
  const std::string_view text = searchable(given, 0);
  const size_t at = search_padded(text, searchable(given, 1));
  return at == std::string_view::npos ? Value::of_integer(-1)
                                      : count_of(count_characters(text.substr(0, at)));
}

// Text that is long enough already is never cut.
template <bool left>
Value pad(const RowArguments& given) {
  const std::string_view filler = given.size() > 2 ? given.text(2) : " ";
  const size_t filler_length = count_characters(filler);
  const int64_t missing =
      std::max<int64_t>(given.integer(1), 0) - static_cast<int64_t>(count_characters(searchable(given, 0)));
  if (missing <= 0 || filler_length == 0) return given[0];
  if (static_cast<size_t>(missing) > limits::record_bytes / 4) return too_long().blaming(1);
  const size_t whole = missing / filler_length;
  const std::string_view rest = first_characters(filler, missing % filler_length);
  char* const start = given.arena.allocate(given.text(0).size() + whole * filler.size() + rest.size());
  char* to = left ? start : copy(start, given.text(0));
  if (filler.size() == 1) {
    to = std::fill_n(to, whole, filler[0]);
  } else {
    for (size_t i = 0; i < whole; ++i) to = copy(to, filler);
  }
  to = copy(to, rest);
  return Value::of_text({start, left ? copy(to, given.text(0)) : to});
}

// Nulls are passed over, but a cell of spaces is still those spaces.
Value concatenate(const RowArguments& given) {
  const auto part = [&](Value value) {
    return as_typed(value, given.arena).is(Kind::null) ? "" : text_of(value, given.arena);
  };
  const std::span<std::string_view> parts = given.arena.array<std::string_view>(given.size());
  size_t size = 0;
  for (size_t i = 0; i < parts.size(); ++i)
    size += (parts[i] = given[i].is(Kind::text) ? given.text(i) : part(given[i])).size();
  if (size > limits::record_bytes) return too_long();
  char* const start = given.arena.allocate(size);
  char* to = start;
  for (const std::string_view text : parts) to = copy(to, text);
  return Value::of_text({start, size});
}

Value sha256(const RowArguments& given) {
  sha256_ctx context;
  std::array<char, SHA256_DIGEST_SIZE> digest;
  sha256_init(&context);
  sha256_update(&context, given.text(0).size(), reinterpret_cast<const uint8_t*>(given.text(0).data()));
  sha256_digest(&context, digest.size(), reinterpret_cast<uint8_t*>(digest.data()));
  char* const hex = given.arena.allocate(2 * digest.size());
  return Value::of_text({hex, write_hex(hex, {digest.data(), digest.size()})});
}

constexpr std::array functions = {
    Function{"len", "a", each<length>},
    Function{"lower", "t", each<lower>},
    Function{"upper", "t", each<upper>},
    Function{"trim", "t", each<trimmed>},
    Function{"substr", "ti|i", each<substring>},
    Function{"replace", "ttt", each<replace>},
    Function{"contains", "aa", each<contains>},
    Function{"starts_with", "tt", each<starts_with>},
    Function{"ends_with", "tt", each<ends_with>},
    Function{"index_of", "tt", each<index_of>},
    Function{"lpad", "ti|t", each<pad<true>>},
    Function{"rpad", "ti|t", each<pad<false>>},
    Function{"concat", "a*", each<concatenate, true>},
    Function{"format", "t|a*", each<format_values>, check_format},
    Function{"sha256", "t", each<sha256>},
};

}  // namespace

std::span<const Function> text_functions() { return functions; }

}  // namespace filter
