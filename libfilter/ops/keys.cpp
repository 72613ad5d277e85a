#include "libfilter/ops/keys.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <numeric>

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

// The commonest of those, told from a raw csv cell with one branch: it is short, starts with a letter, and
// does not end in a year.
inline bool is_word(std::string_view raw) {
  const size_t size = raw.size();
  if (size - 1 >= 32) return false;
  // Bytes of the next cells may count too, which only sends this one the slow way.
  const bool plain =
      first_set((load<Sixteen>(raw.data()) >= 0xCC) | (load<Sixteen>(raw.data() + 16) >= 0xCC)) == 16;
  const int ends_in_year =
      static_cast<int>(is_digit(raw.back())) & static_cast<int>(raw[std::max<size_t>(size, 5) - 5] < '0');
  return (static_cast<int>(is_letter(raw.front())) & static_cast<int>(raw.back() > ' ') &
          static_cast<int>(plain) & ~ends_in_year) != 0;
}

// A short key is hashed as 32 bytes, which spares the branches on its size: each half is folded through
// one wide multiplication.
[[gnu::always_inline]] inline Key hashed(std::string_view bytes) {
  const auto size = static_cast<uint32_t>(bytes.size());
  if (size > 32) return {bytes.data(), size, static_cast<uint32_t>(XXH3_64bits(bytes.data(), size))};
  const auto fold = [](uint64_t a, uint64_t b) {
    __extension__ const auto product =
        static_cast<unsigned __int128>(a ^ 0x9E3779B97F4A7C15) * (b ^ 0xC2B2AE3D27D4EB4F);
    return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
  };
  const auto front = first_bytes_padded(bytes);
  const auto back = first_bytes_padded({bytes.data() + 16, size - std::min(size, 16U)});
  return {bytes.data(), size, static_cast<uint32_t>(fold(fold(front[0], front[1]), ~fold(back[0], back[1])))};
}

[[gnu::always_inline]] inline std::string_view quick_key_part(Value value, Arena& arena) {
  if (value.is(Kind::cell) && is_own_key(value.chars(), value.style().content)) return value.chars();
  return is_null(value) ? arena.copy({&null_mark, 1}) : key_text(value, arena);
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
    size_t size = 0;
    for (size_t column = 0; column < columns.size(); ++column) {
      const Cells cells = columns[column];
      std::string_view* part = &parts[column];
      const bool words = cells.encoding == Encoding::csv && cells.style.content < Content::plain_numbers;
      if (words && is_word(cells.raw(rows[done]))) {
        for (size_t i = done; i < done + count; ++i, part += columns.size()) {
          if (i + 16 < rows.size()) __builtin_prefetch(cells.raw(rows[i + 16]).data());
          const std::string_view raw = cells.raw(rows[i]);
          size += (*part = is_word(raw) ? raw : key_part(cells.value(rows[i], arena), arena)).size() + 1;
        }
        continue;
      }
      cells.values(rows.subspan(done, count), values.data(), arena);
      days.look_at(cells, column, rows.subspan(done, count), values.data());
      for (size_t i = 0; i < count; ++i, part += columns.size())
        size += (*part = quick_key_part(values[i], arena)).size() + 1;
    }
    if (columns.size() > 1) {
      // Joined first and hashed afterwards, or each hash would wait for the stores that it reads.
      char* to = arena.allocate(size + padding);
      for (size_t i = 0; i < count; ++i) {
        char* const start = to;
        for (const std::string_view part : parts.subspan(i * columns.size(), columns.size()))
          to = store(copy_padded(to, part), separator);
        parts[i] = {start, to};
      }
    }
    for (size_t i = 0; i < count; ++i) keys[done + i] = hashed(parts[i]);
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
