#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <deque>

#include "libfilter/base/unicode.hpp"
#include "libfilter/formats/table/layout.hpp"
#include "libfilter/formats/table/table.hpp"
#include "libfilter/formats/table/terminal.hpp"

namespace filter {
namespace {

class TerminalSink final : public Sink {
 public:
  explicit TerminalSink(Terminal terminal)
      : width_(terminal.width),
        // The command, the header, the gap, the count and the next prompt need lines too.
        half_((std::max<size_t>(terminal.height, 17) - 7) / 2),
        colour_(terminal.colour) {}

  void write(Batch& batch, Turn& turn) override {
    turn.wait();
    if (batch.fields_known) {
      for (const Column& column : batch.columns) layout_.column(column.name);
    }
    for (size_t i = 0; i < batch.rows.size(); ++i) {
      if (head_.size() < half_) {
        head_.push_back(take(batch, batch.rows[i]));
      } else if (batch.rows.size() - i <= half_ + 1) {
        tail_.push_back(take(batch, batch.rows[i]));
        if (tail_.size() > half_ + 1) tail_.pop_front();
      }
    }
    records_ += batch.rows.size();
    if (batch.live && !head_.empty()) print_held();
  }

  void commit() override {
    print_held();
    const std::vector<std::string> hidden = layout_.hidden();
    if (!left_out_ && hidden.empty() && records_ > 0) return;
    std::string summary = fmt::format("{} record{}", records_, records_ == 1 ? "" : "s");
    if (!hidden.empty())
      summary += fmt::format("; no room for {} more field{}: {}", hidden.size(),
                             hidden.size() == 1 ? "" : "s", fmt::join(hidden, ", "));
    if (display_width(summary) > 2 * width_)
      summary = std::string(first_columns(summary, 2 * width_ - 2)) + "…";
    print(colour_ ? "\033[2m" + summary + "\033[0m\n" : summary + "\n");
  }

 private:
  using Row = std::vector<TableCell>;

  Row take(const Batch& batch, uint32_t row) {
    Arena arena;
    Row cells;
    batch.for_each_field(row, [&](uint32_t position) {
      const size_t column = layout_.column(batch.columns[position].name);
      cells.resize(std::max(cells.size(), column + 1));
      Value value = batch.columns[position].cells.value(row, arena);
      if (value.has_chars() && value.chars().size() > 8 * width_)
        value = Value::of_text(first_characters(value.chars(), 2 * width_));
      cells[column] = TableCell(value, arena);
    });
    return cells;
  }

  // A live input is shown as it comes, with the header again whenever the columns have had to change.
  void print_held() {
    if (layout_.size() == 0) return;
    const bool gap = records_ - printed_ > head_.size() + tail_.size();
    if (gap) tail_.pop_front();
    const size_t gap_after = head_.size();
    std::ranges::move(tail_, std::back_inserter(head_));
    for (const Row& row : head_) {
      for (size_t i = 0; i < row.size(); ++i) layout_.measure(i, row[i]);
    }
    layout_.fit(width_);

    std::string text;
    if (const std::string header = layout_.header(colour_); header != header_)
      text = (header_ = header) + "\n";
    for (size_t i = 0; i < head_.size(); ++i) {
      if (gap && i == gap_after) text += layout_.gap() + "\n";
      text += layout_.row(head_[i]) + "\n";
    }
    print(text);
    left_out_ = left_out_ || gap;
    printed_ = records_;
    head_.clear();
    tail_.clear();
  }

  static void print(std::string_view text) { write_all(STDOUT_FILENO, text, "the terminal"); }

  size_t width_;
  size_t half_;
  bool colour_;
  TableLayout layout_;
  std::vector<Row> head_;
  std::deque<Row> tail_;
  std::string header_;
  uint64_t records_ = 0;
  uint64_t printed_ = 0;
  bool left_out_ = false;
};

}  // namespace

std::unique_ptr<Sink> make_terminal_sink() { return std::make_unique<TerminalSink>(output_terminal()); }

}  // namespace filter
