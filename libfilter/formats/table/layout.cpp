#include "libfilter/formats/table/layout.hpp"

#include <algorithm>
#include <utility>

#include "libfilter/record/reading.hpp"

namespace filter {
namespace {

constexpr size_t gutter = 2;

// Narrower than this, a text column says too little to be worth its place.
constexpr size_t least_text_width = 12;

}  // namespace

TableCell::TableCell(Value value, Arena& arena)
    : text(printable(text_of(value, arena))), width(display_width(text)) {
  const Content content = value.is(Kind::cell) ? value.style().content : Content::text;
  number = value.is_number() || value.is(Kind::spelled) || content == Content::plain_numbers ||
           (content == Content::numbers && !text.starts_with('0'));
}

size_t TableLayout::column(const std::string& name) {
  const auto [entry, is_new] = positions_.try_emplace(name, columns_.size());
  if (is_new) {
    Arena arena;
    columns_.push_back({.title = TableCell(Value::of_text(name), arena)});
  }
  return entry->second;
}

void TableLayout::measure(size_t column, const TableCell& cell) {
  Column& measured = columns_[column];
  measured.natural = std::max(measured.natural, cell.width);
  if (!cell.text.empty()) ++(cell.number ? measured.numbers : measured.others);
}

void TableLayout::fit(size_t width) {
  for (Column& column : columns_) {
    if (column.width > 0 && column.natural > std::max(column.width, column.roomy))
      column.roomy = std::max<size_t>(8, column.natural * 3 / 2);
  }

  // Half a number would mislead, so numbers are never cut; their titles may be.
  const auto width_under = [](const Column& column, size_t cap) {
    const size_t full = std::max({column.natural, column.roomy, column.title.width, size_t{1}});
    return std::min(full, std::max(cap, column.is_numeric() ? column.natural : 0));
  };
  const auto total = [&](size_t count, size_t cap) {
    size_t sum = 0;
    for (size_t i = 0; i < count; ++i) sum += width_under(columns_[i], cap) + (i > 0 ? gutter : 0);
    return sum;
  };

  size_t shown = columns_.size();
  size_t cap = SIZE_MAX;
  if (total(shown, cap) > width) {
    shown = 1;
    while (shown < columns_.size() && total(shown + 1, least_text_width) <= width) ++shown;
    cap = width;
    while (cap > 1 && total(shown, cap) > width) --cap;
  }
  for (size_t i = 0; i < columns_.size(); ++i)
    columns_[i].width = i < shown ? std::min(width_under(columns_[i], cap), width) : 0;
}

std::string TableLayout::header(bool bold) const {
  std::vector<TableCell> titles;
  std::string rule;
  for (const Column& column : columns_) {
    titles.push_back(column.title);
    if (!rule.empty() && column.width > 0) rule.append(gutter, ' ');
    for (size_t i = 0; i < column.width; ++i) rule += "─";
  }
  return bold ? "\033[1m" + row(titles) + "\033[0m\n\033[2m" + rule + "\033[0m" : row(titles) + "\n" + rule;
}

std::string TableLayout::row(std::span<const TableCell> cells) const {
  std::string line;
  size_t owed = 0;  // spaces are written only when something follows them
  for (size_t i = 0; i < cells.size() && columns_[i].width > 0; ++i) {
    const size_t width = columns_[i].width;
    const bool cut = cells[i].width > width;
    const std::string_view text = cut ? first_columns(cells[i].text, width - 1) : cells[i].text;
    const size_t slack = width - (cut ? display_width(text) + 1 : cells[i].width);
    const size_t before = columns_[i].is_numeric() ? slack : 0;
    owed += before;
    if (cut || !text.empty()) line.append(std::exchange(owed, 0), ' ').append(text).append(cut ? "…" : "");
    owed += slack - before + gutter;
  }
  return line;
}

std::string TableLayout::gap() const {
  Arena arena;
  return row(std::vector<TableCell>(columns_.size(), TableCell(Value::of_text("⋮"), arena)));
}

std::vector<std::string> TableLayout::hidden() const {
  std::vector<std::string> names;
  for (const Column& column : columns_) {
    if (column.width == 0) names.push_back(column.title.text);
  }
  return names;
}

}  // namespace filter
