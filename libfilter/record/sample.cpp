#include "libfilter/record/sample.hpp"

#include <algorithm>

#include "libfilter/record/dates.hpp"
#include "libfilter/record/reading.hpp"

namespace filter {
namespace {

// Cells that can be read in only one of two ways.
struct Evidence {
  bool first = false;
  bool second = false;

  void add(bool first_way, bool second_way) {
    first = first || (first_way && !second_way);
    second = second || (second_way && !first_way);
  }
  void merge(Evidence other) {
    first = first || other.first;
    second = second || other.second;
  }
  bool any() const { return first || second; }

  template <typename Choice>
  Choice decide(Choice if_first, Choice if_second, Choice if_both, Choice if_neither) const {
    return first ? (second ? if_both : if_first) : (second ? if_second : if_neither);
  }
};

struct Survey {
  size_t numbers = 0;
  size_t dates = 0;
  size_t others = 0;
  Evidence marks;                       // point, comma
  bool sure_comma = false;              // some number is neither like the list 1,2 nor the id 12.345.678
  Evidence orders;                      // day first, month first
  std::vector<std::string_view> fancy;  // the numbers that are more than digits and a sign

  bool mostly_numbers() const { return numbers > dates + others; }
  bool mostly_dates() const { return dates > numbers + others; }
};

Survey survey(const Batch& sample, const Cells& cells, Arena& arena) {
  Survey found;
  size_t iso_dates = 0;
  for (const uint32_t row : sample.rows) {
    const Value value = cells.value(row, arena);
    // JSON's own numbers say nothing about those in its strings.
    const std::string_view text = value.is_textual() ? trim(value.chars()) : "";
    if (text.empty()) continue;
    // Most cells are settled here, by the quick parser: 1.25 shows the mark, while 1.250 may not.
    const Value simple =
        text.size() <= 8 ? parse_short_number_padded(text, '.') : parse_simple_number(text, '.');
    const size_t first = text[0] == '-' ? 1 : 0;
    const bool zero_led = text.size() > first + 1 && text[first] == '0' && is_digit(text[first + 1]);
    if (simple.is_number() && simple.scale() != 3 && !zero_led) {
      ++found.numbers;
      found.marks.add(simple.scale() > 0, false);
      if (simple.scale() > 0 && found.fancy.empty()) found.fancy.push_back(text);
    } else if (const auto date = scan_date(text)) {
      ++found.dates;
      found.orders.add(date->exists(DateOrder::day_first), date->exists(DateOrder::month_first));
      iso_dates += date->order_open ? 0 : 1;
    } else if (const NumberReadings number = parse_number(text, arena);
               number.by_point.is_number() || number.by_comma.is_number()) {
      ++found.numbers;
      // The point of 1. makes it an ordinal.
      if (!text.ends_with('.')) found.marks.add(number.by_point.is_number(), number.by_comma.is_number());
      const size_t comma = text.find(',');
      const bool like_list = comma + 2 == text.size() && parse_simple_number(text, ',').is_number();
      if (comma != std::string_view::npos && !number.by_point.is_number() && !like_list)
        found.sure_comma = true;
      found.fancy.push_back(text);
    } else if (!is_missing_marker(text)) {
      ++found.others;
    }
    // The rest has little to teach about a column that has been nothing but text, or dates in a fixed order.
    const size_t seen = found.numbers + found.dates + found.others;
    if (seen >= 200 && (found.others == seen || iso_dates == seen)) break;
  }
  return found;
}

bool has_point(std::string_view text) { return text.find('.') != std::string_view::npos; }

// A column's own cells count first, and the file's where those say nothing.
DecimalMark decide_mark(const Survey& column, const Survey& file, bool semicolons) {
  const DecimalMark mark = (column.marks.any() ? column.marks : file.marks)
                               .decide(DecimalMark::point, DecimalMark::comma, DecimalMark::open_strict,
                                       semicolons ? DecimalMark::open_strict : DecimalMark::open);
  // It takes more than a doubtful comma in another column to turn 1.250 into thousands.
  const bool doubtful = mark == DecimalMark::comma && !column.marks.any() && !semicolons && !file.sure_comma;
  return doubtful && std::ranges::any_of(column.fancy, has_point) ? DecimalMark::open_strict : mark;
}

bool all_plain(const Survey& found, DecimalMark mark, bool commas_are_plain, bool sure_comma, Arena& arena) {
  if (found.dates + found.others > 0) return false;
  return std::ranges::all_of(found.fancy, [&](std::string_view text) {
    // Elsewhere than among semicolons 1,2 may be a list, and 12.345.678 an id.
    if (mark != DecimalMark::point && !commas_are_plain && text.find(',') != std::string_view::npos)
      return false;
    if (mark == DecimalMark::comma && !commas_are_plain && !sure_comma && has_point(text)) return false;
    // Where nothing has decimals, 555 123 456 is often a telephone number, and (3) or 3- no amount.
    const std::string_view digits = text.substr(text.starts_with("−")   ? std::string_view("−").size()
                                                : text.starts_with('-') ? 1
                                                                        : 0);
    if (!found.marks.any() && digits.find_first_not_of("0123456789.,") != std::string_view::npos &&
        json_number_size(text) != text.size()) {
      return false;
    }
    return plain_number(text, mark, arena).has_value();
  });
}

}  // namespace

std::vector<Style> decide_styles(const Batch& sample, const ReadingOptions& options, bool semicolons) {
  std::vector<bool> verbatim(sample.columns.size());
  for (const Field& field : options.verbatim) {
    for (const uint32_t position : field.positions(sample)) verbatim[position] = true;
  }

  Arena arena;
  std::vector<Survey> surveys(sample.columns.size());
  Survey file;
  for (size_t i = 0; i < surveys.size(); ++i) {
    if (!verbatim[i]) surveys[i] = survey(sample, sample.columns[i].cells, arena);
    if (surveys[i].mostly_numbers()) {
      file.marks.merge(surveys[i].marks);
      file.sure_comma = file.sure_comma || (surveys[i].sure_comma && surveys[i].others == 0);
    }
    if (surveys[i].mostly_dates()) file.orders.merge(surveys[i].orders);
  }

  std::vector<Style> styles;
  for (size_t i = 0; i < surveys.size(); ++i) {
    const Survey& found = surveys[i];
    Style& style = styles.emplace_back(options.style(verbatim[i] ? Content::verbatim : Content::text));
    if (style.mark == DecimalMark::open) style.mark = decide_mark(found, file, semicolons);
    if (style.order == DateOrder::open) {
      style.order =
          (found.orders.any() ? found.orders : file.orders)
              .decide(DateOrder::day_first, DateOrder::month_first, DateOrder::open, DateOrder::open);
    }
    if (found.mostly_dates()) style.content = Content::dates;
    if (found.mostly_numbers()) {
      const bool commas_are_plain = semicolons || options.mark == DecimalMark::comma;
      style.content = all_plain(found, style.mark, commas_are_plain, file.sure_comma, arena)
                          ? Content::plain_numbers
                          : Content::numbers;
    }
  }
  return styles;
}

}  // namespace filter
