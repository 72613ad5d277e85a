#include "libfilter/base/suggest.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "libfilter/base/unicode.hpp"

namespace filter {
namespace {

// Insertions, deletions, replacements and swaps of neighbours, by the usual three rolling rows.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> old(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string suggest(std::string_view name, std::span<const std::string> known) {
  const std::string wanted = folded(first_characters(name, 100));
  size_t best = wanted.size() / 3 + 1 + (wanted.size() > 1 ? 1 : 0);
  const std::string* nearest = nullptr;
  for (const std::string& candidate : known) {
    const size_t distance = edit_distance(wanted, folded(first_characters(candidate, 100)));
    if (distance < best) {
      best = distance;
      nearest = &candidate;
    }
  }
  if (nearest != nullptr) return "; did you mean " + in_quotes(*nearest) + "?";

  constexpr size_t most = 12;
  std::string list;
  for (const std::string& candidate : known.first(std::min(known.size(), most))) {
    list += (list.empty() ? "; choose from " : ", ") + printable(first_characters(candidate, 40));
  }
  return known.size() > most ? list + ", ..." : list;
}

}  // namespace filter
