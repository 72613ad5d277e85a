#include "libfilter/formats/lines/line_splitter.hpp"

#include "libfilter/base/bytes.hpp"
#include "libfilter/base/error.hpp"
#include "libfilter/base/regex.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/record/field.hpp"

namespace filter {
namespace {

class RegexSplitter final : public LineSplitter {
 public:
  explicit RegexSplitter(const std::string& pattern) : regex_(pattern) {
    if (!regex_.error().empty()) fail_usage("--regex is malformed: {}", printable(regex_.error()));
    for (const auto& [number, name] : regex_.group_names()) {
      numbers_.push_back(number);
      names.push_back(name);
    }
    if (names.empty()) fail_usage(R"(--regex needs a named group for each field, as in (?P<status>\d+))");
    make_names_distinct(names);
    groups_.resize(numbers_.back() + 1);
  }

  bool split(std::string_view line, std::span<std::string_view> cells) override {
    if (!regex_.search(line, 0, groups_)) return false;
    for (size_t i = 0; i < cells.size(); ++i) {
      const std::string_view group = groups_[numbers_[i]];
      cells[i] = {group.empty() ? line.data() : group.data(), group.size()};
    }
    return true;
  }

  std::string describe_misfit(std::string_view line) const override {
    return fmt::format(
        "{} does not match --regex; mend the pattern, or set such lines aside with --rejects FILE",
        in_quotes(line));
  }

 private:
  Regex regex_;
  std::vector<size_t> numbers_;  // of the groups that have names
  std::vector<std::string_view> groups_;
};

class WidthSplitter final : public LineSplitter {
 public:
  explicit WidthSplitter(std::vector<Width> widths) : widths_(std::move(widths)) {
    for (const Width& width : widths_) {
      total_ += width.characters;
      if (!width.gap) names.push_back(width.name);
    }
    make_names_distinct(names);
  }

  // A line may end early, as editors strip the padding of the last cells.
  bool split(std::string_view line, std::span<std::string_view> cells) override {
    const bool ascii = find_padded(line, [](Sixteen bytes) { return bytes >= 0x80; }) >= line.size();
    auto cell = cells.begin();
    for (const Width& width : widths_) {
      const std::string_view padded =
          ascii ? line.substr(0, width.characters) : first_characters(line, width.characters);
      line.remove_prefix(padded.size());
      if (!width.gap) *cell++ = without_padding(padded);
    }
    return trim(line).empty();
  }

  std::string describe_misfit(std::string_view line) const override {
    return fmt::format(
        "the line goes on with {} after the {} characters of --widths; add a width for that, or set such "
        "lines aside with --rejects FILE",
        in_quotes(line.substr(first_characters(line, total_).size())), total_);
  }

 private:
  static std::string_view without_padding(std::string_view cell) {
    cell.remove_prefix(std::min(cell.size(), find_padded(cell, [](Sixteen bytes) { return bytes != ' '; })));
    while (cell.ends_with(' ')) cell.remove_suffix(1);
    return cell;
  }

  std::vector<Width> widths_;
  size_t total_ = 0;
};

}  // namespace

std::unique_ptr<LineSplitter> make_regex_splitter(const std::string& pattern) {
  return std::make_unique<RegexSplitter>(pattern);
}

std::unique_ptr<LineSplitter> make_width_splitter(std::vector<Width> widths) {
  return std::make_unique<WidthSplitter>(std::move(widths));
}

}  // namespace filter
