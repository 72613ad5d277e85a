#include "libfilter/formats/by/path_template.hpp"

#include <algorithm>

#include "libfilter/ops/keys.hpp"
#include "libfilter/record/reading.hpp"

namespace filter {
namespace {

// Two such values still fit the 255 bytes of a file's name.
constexpr size_t longest_value = 120;

size_t find_key(std::string_view name, const std::vector<Field>& keys) {
  auto found = std::ranges::find(keys, name, &Field::name);
  if (found == keys.end())
    found = std::ranges::find(keys, folded(name), [](const Field& key) { return folded(key.name()); });
  if (found == keys.end())
    fail_usage("the file's name has {{{}}}, which is not among the keys of --by", printable(name));
  return static_cast<size_t>(found - keys.begin());
}

// Percent-encoded as in a URL. The words after a percent sign are not hexadecimal, so no value can spell
// them.
std::string spell(Value value, char separator) {
  if (is_null(value)) return "%null";
  Arena arena;
  const std::string_view text = key_text(value, arena);
  if (text.empty()) return "%empty";
  std::string spelled;
  for (const char c : text) {
    if (spelled.size() >= longest_value - 13 && (c & 0xC0) != 0x80)
      return fmt::format("{}%~{:08x}", spelled, Key::of(text).hash);
    const auto byte = static_cast<unsigned char>(c);
    const bool escaped = byte < 0x20 || byte == 0x7F || c == separator || (c == '.' && spelled.empty()) ||
                         std::string_view(R"(/\%:*?"<>|)").find(c) != std::string_view::npos;
    spelled += escaped ? fmt::format("%{:02X}", byte) : std::string(1, c);
  }
  return spelled;
}

}  // namespace

PathTemplate::PathTemplate(std::string_view text, const std::vector<Field>& keys)
    : start_(text.substr(0, text.find('{'))), stand_in_(text) {
  std::replace(stand_in_.begin() + std::ssize(start_), stand_in_.end(), '/', '%');
  for (text.remove_prefix(start_.size()); !text.empty();) {
    const size_t close = text.find('}');
    if (close == std::string_view::npos) fail_usage("the file's name has a {{ without its }}");
    const std::string_view after = text.substr(close + 1, text.find('{', close) - close - 1);
    Slot& slot =
        slots_.emplace_back(Slot{find_key(trim(text.substr(1, close - 1)), keys), std::string(after)});
    text.remove_prefix(close + 1 + after.size());
    if (!text.empty() && !after.empty() && after.find('/') == std::string_view::npos &&
        is_ascii(after.substr(0, 1)))
      slot.separator = after[0];
  }
  for (size_t key = 0; key < keys.size(); ++key) {
    if (std::ranges::find(slots_, key, &Slot::key) == slots_.end())
      fail_usage("--by needs a file's name with each key in it, such as 'out/{{{}}}.csv'",
                 printable(keys[key].name()));
  }
}

std::string PathTemplate::fill(std::span<const Cells> keys, uint32_t row) const {
  Arena arena;
  std::string path = start_;
  for (const Slot& slot : slots_)
    path += spell(keys[slot.key].value(row, arena), slot.separator) + slot.after;
  return path;
}

}  // namespace filter
