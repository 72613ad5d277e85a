#include "libfilter/ops/keys.hpp"

#include <algorithm>
#include <numeric>

#include "libfilter/base/hash.hpp"
#include "libfilter/record/reading.hpp"

namespace filter {
namespace {

// UTF-8 has neither of these bytes.
constexpr char null_mark = '\xFF';
constexpr char separator = '\xFE';

// A quick look for a year at either end.
inline bool may_be_respelled_day(std::string_view text) {
  if (text.size() < 6 || !is_digit(text.back())) return false;
  if (is_digit(text.front()) && (text[1] < '0' || text[2] < '0' || text[4] < '0')) return !is_iso_day(text);
  const std::string_view century = text.substr(text.size() - 4, 2);
  return (century == "19" || century == "20") && !is_digit(text[text.size() - 5]);
}

// Most cells are their own key: ASCII, with no spaces around them, and neither a number with decimals nor
// a date nor a marker of a missing value.
inline bool is_own_key(std::string_view text, Content content) {
  if (text.empty() || text.front() <= ' ' || text.back() <= ' ') return false;
  if (content >= Content::plain_numbers) {
    if (content == Content::dates) return is_iso_day(text);
    return find_padded(text, [](Sixteen bytes) { return bytes - '0' > 9; }) >= text.size();
  }
  const bool may_be_number = text.back() == '0' && text.front() <= '9';
  return !may_be_number && !may_be_respelled_day(text) &&
         find_padded(text, [](Sixteen bytes) { return bytes >= 0xCC; }) >= text.size();
}

// The commonest of those, told from a raw csv cell: it is short, starts with a letter, and does not end in a
// year.
[[gnu::always_inline]] inline bool is_word(std::string_view raw) {
  const size_t size = raw.size();
  if (size - 1 >= 32) return false;
  // Bytes of the next cells may count too, which only sends this one the slow way.
  const auto front = load<Sixteen>(raw.data());
  const auto back = load<Sixteen>(raw.data() + 16);
  if (first_set((front > back ? front : back) >= 0xCC) < 16 || !is_letter(raw.front()) || raw.back() <= ' ')
    return false;
  return (static_cast<int>(is_digit(raw.back())) &
          static_cast<int>(raw[std::max<size_t>(size, 5) - 5] < '0')) == 0;
}

[[gnu::always_inline]] inline Key hashed(std::string_view bytes) {
  return {bytes.data(), static_cast<uint32_t>(bytes.size()), hash_padded(bytes)};
}

[[gnu::always_inline]] inline std::string_view quick_key_part(Value value, Arena& arena) {
  if (value.is(Kind::cell) && is_own_key(value.chars(), value.style().content)) return value.chars();
  return is_null(value) ? arena.copy({&null_mark, 1}) : key_text(value, arena);
}

// Calls take(part) for each row of a csv column of text. `rows` goes on for `ahead` more.
template <typename Take>
[[gnu::always_inline]] inline void take_words(const Cells& column, std::span<const uint32_t> rows,
                                              size_t ahead, Arena& arena, Take take) {
  const Cells cells = column;
  const size_t distance = std::min<size_t>(ahead, 16);
  for (const uint32_t& row : rows) {
    __builtin_prefetch(cells.raw((&row)[distance]).data());
    const std::string_view raw = cells.raw(row);
    if (is_word(raw)) [[likely]] {
      take(raw);
    } else {
      take(key_part(column.value(row, arena), arena));
    }
  }
}

bool starts_with_word(const Cells& cells, uint32_t row) {
  return cells.encoding == Encoding::csv && cells.style.content < Content::plain_numbers &&
         is_word(cells.raw(row));
}

}  // namespace

std::string_view key_part(Value value, Arena& arena) { return quick_key_part(value, arena); }

Key Key::of(std::string_view bytes) { return hashed(bytes); }

bool Key::has_null() const {
  return find_padded(bytes(), [](Sixteen lanes) { return lanes == static_cast<uint8_t>(null_mark); }) < size;
}

std::span<Key> make_keys(std::span<const Cells> columns, std::span<const uint32_t> rows, Arena& arena,
                         Days& days) {
  const std::span<Key> keys = arena.array<Key>(rows.size());
  if (columns.empty()) {
    std::ranges::fill(keys, Key::of(arena.copy("")));
    return keys;
  }
  constexpr size_t slice = 256;
  const std::span<Value> values = arena.array<Value>(slice);
  const std::span<std::string_view> parts = arena.array<std::string_view>(slice * columns.size());
  for (size_t done = 0; done < rows.size(); done += slice) {
    const size_t count = std::min(slice, rows.size() - done);
    const std::span<const uint32_t> some = rows.subspan(done, count);
    const size_t ahead = rows.size() - done - count;
    Key* key = &keys[done];
    if (columns.size() == 1 && starts_with_word(columns[0], some[0])) {
      take_words(columns[0], some, ahead, arena, [&](std::string_view word) { *key++ = hashed(word); });
      continue;
    }
    size_t size = 0;
    for (size_t column = 0; column < columns.size(); ++column) {
      const Cells& cells = columns[column];
      std::string_view* part = &parts[column * slice];
      const auto take = [&](std::string_view text) {
        *part++ = text;
        size += text.size() + 1;
      };
      if (starts_with_word(cells, some[0])) {
        take_words(cells, some, ahead, arena, take);
        continue;
      }
      cells.values(some, values.data(), arena);
      days.look_at(cells, column, some, values.data());
      for (const Value value : values.first(count)) take(quick_key_part(value, arena));
    }
    if (columns.size() > 1) {
      // Joined first and hashed afterwards, or each hash would wait for the stores that it reads.
      // The gap in front keeps what copy_padded() reads behind the last part clear of what it writes.
      char* to = arena.allocate(padding + size + padding) + padding;
      for (size_t i = 0; i < count; ++i) {
        char* const start = to;
        for (size_t at = i; at < parts.size(); at += slice) to = store(copy_padded(to, parts[at]), separator);
        parts[i] = {start, to};
      }
    }
    for (const std::string_view part : parts.first(count)) *key++ = hashed(part);
  }
  return keys;
}

std::vector<Cells> KeyFields::find(Batch& batch) const {
  std::vector<Cells> columns;
  columns.reserve(fields_.size());
  for (const Field& field : fields_) columns.push_back(field.require(batch));
  return columns;
}

void KeyFields::check_seen() const {
  for (const Field& field : fields_) field.check_seen();
}

std::span<Key> make_record_keys(const Batch& batch, Arena& arena, Days& days) {
  std::vector<const Column*> by_name;
  by_name.reserve(batch.columns.size());
  for (const Column& column : batch.columns) by_name.push_back(&column);
  std::ranges::sort(by_name, {}, &Column::name);
  std::vector<Cells> columns;
  columns.reserve(by_name.size());
  for (const Column* column : by_name) columns.push_back(column->cells);
  if (batch.fields_known) return make_keys(columns, batch.rows, arena, days);

  // Batches differ in their columns, so the names go into the key, and a null counts as no field.
  const std::span<Key> keys = arena.array<Key>(batch.rows.size());
  std::string key;
  for (size_t i = 0; i < keys.size(); ++i) {
    key.clear();
    for (const Column* column : by_name) {
      const Value value = column->cells.value(batch.rows[i], arena);
      if (!is_null(value))
        key.append(column->name).append(1, separator).append(key_part(value, arena)).append(1, separator);
    }
    keys[i] = Key::of(arena.copy(key));
  }
  return keys;
}

}  // namespace filter
