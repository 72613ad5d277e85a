#include "libfilter/formats/plot/plot_sink.hpp"

#include <filesystem>

#include "libfilter/expr/functions/sum.hpp"
#include "libfilter/formats/plot/chart.hpp"
#include "libfilter/formats/table/terminal.hpp"
#include "libfilter/ops/key_table.hpp"
#include "libfilter/record/compare.hpp"

namespace filter {
namespace {

constexpr size_t most_bars = 1000;

// Numbers the distinct values of a field, in order of first appearance.
class Categories {
 public:
  // Looks a batch's keys up together, which is quicker than one by one.
  void meet(std::span<const Key> keys) {
    spellings_.resize(keys.size());
    table_.insert(keys, spellings_);
    numbers_.resize(table_.size(), unused);
  }

  // Of the i-th of those keys, whose value this is. Only a value that is asked for becomes a category.
  size_t find(size_t i, Value value, Arena& arena) {
    size_t& number = numbers_[spellings_[i]];
    if (number != unused) return number;
    const std::string_view text = is_null(value) ? "" : trim(text_of(value, arena));
    if (text.empty() && none_ != unused) return number = none_;
    if (text.empty()) none_ = labels.size();
    labels.push_back(text.empty() ? "(none)" : printable(first_characters(text, 200)));
    return number = labels.size() - 1;
  }

  std::vector<std::string> labels;

 private:
  static constexpr size_t unused = SIZE_MAX;

  KeyTable table_;
  std::vector<uint32_t> spellings_;
  std::vector<size_t> numbers_;  // by the table's number
  size_t none_ = unused;         // of null and empty text
};

// One field of a batch's selected rows.
struct Reading {
  const Field* field = nullptr;
  std::span<Value> values;
  std::span<Value> found;  // as_found() of each, if it is to be measured
  std::span<Key> keys;     // otherwise
};

std::unique_ptr<Painter> choose_painter(const PlotOptions& options) {
  const bool to_file = options.path != "-";
  const std::string extension =
      folded(std::filesystem::path(to_file ? options.path : standard_output_name()).extension().string());
  if (to_file && !options.format && extension != ".svg" && extension != ".txt" && !extension.empty())
    fail_usage("a chart is SVG or text, not {}; end the name in .svg or .txt", in_quotes(extension));
  if (options.format ? options.format == PlotFormat::svg : extension == ".svg") {
    if (std::min(options.width.value_or(200), options.height.value_or(200)) < 200)
      fail_usage("the sizes of SVG are in pixels, from 200 up");
    return make_svg_painter(options.width.value_or(800), options.height.value_or(450));
  }
  if (std::max(options.width.value_or(0), options.height.value_or(0)) > 1000)
    fail_usage("the sizes of text are in characters, up to 1000");
  const Terminal terminal = to_file ? Terminal() : output_terminal();
  // The command and the next prompt stay in sight.
  const size_t height = std::clamp<size_t>(terminal.height, 11, 33) - 3;
  return make_text_painter(options.width.value_or(terminal.width), options.height.value_or(height),
                           terminal.colour);
}

class PlotSink final : public Sink {
 public:
  explicit PlotSink(PlotOptions options)
      : options_(std::move(options)),
        counts_records_(options_.kind == PlotKind::line && options_.fields.size() == 1),
        first_y_(counts_records_ ? 0 : 1),
        painter_(choose_painter(options_)),
        output_(options_.path) {}

  void write(Batch& batch, Turn& turn) override {
    if (batch.is_vacant()) return;
    Arena arena;
    std::vector<Reading> readings;
    readings.reserve(options_.fields.size());
    for (const Field& field : options_.fields)
      readings.push_back(read(field, batch, options_.kind != PlotKind::bar || !readings.empty(), arena));
    const Reading by = options_.by ? read(*options_.by, batch, false, arena) : Reading();
    const bool all_short_numbers = std::ranges::all_of(readings, [](const Reading& reading) {
      return std::ranges::all_of(reading.found, [](Value found) { return found.is(Kind::decimal); });
    });

    turn.wait();
    groups_.meet(readings[0].keys);
    series_.meet(by.keys);
    // After one such record that fits the axes, all do.
    bool all_fit = false;
    for (size_t i = 0; i < batch.rows.size(); ++i) {
      ++records_;
      if (const std::optional<std::string> fault = all_fit ? std::nullopt : check(readings, i)) {
        batch.reject(batch.rows[i], ErrorClass::eval, *fault);
      } else {
        all_fit = all_short_numbers;
        add(readings, i, options_.by ? series_of(i, by.values[i], arena) : 0, arena);
      }
    }
  }

  void commit() override {
    for (const Field& field : options_.fields) field.check_seen();
    if (options_.by) options_.by->check_seen();
    output_.write(paint());
    output_.commit();
  }

 private:
  static Reading read(const Field& field, Batch& batch, bool measured, Arena& arena) {
    const size_t count = batch.rows.size();
    const Cells cells = field.require(batch);
    Days days;
    const Reading reading = {&field, arena.array<Value>(count), arena.array<Value>(measured ? count : 0),
                             measured ? std::span<Key>() : make_keys({&cells, 1}, batch.rows, arena, days)};
    cells.values(batch.rows, reading.values.data(), arena);
    for (size_t i = 0; i < reading.found.size(); ++i)
      reading.found[i] = as_found_padded(reading.values[i], arena);
    return reading;
  }

  static double position_of(Value found) {
    if (found.is_number()) return found.real();
    return static_cast<double>(found.time().seconds) + found.time().nanoseconds * 1e-9;
  }

  // The first good record settles whether an axis has numbers or dates.
  std::optional<std::string> check(const std::vector<Reading>& readings, size_t i) {
    std::array<std::optional<bool>, 2> dates = dates_;
    if (options_.kind == PlotKind::bar) dates[1] = false;
    for (size_t which = 0; which < readings.size(); ++which) {
      const auto& [field, values, all_found, keys] = readings[which];
      if (all_found.empty() || all_found[i].is(Kind::null)) continue;
      const Value found = all_found[i];
      std::optional<bool>& has_dates = dates[which < first_y_ ? 0 : 1];
      const char* reason = nullptr;
      if (found.is(Kind::fault)) {
        reason = found.reason();
      } else if (found.is_number() ? has_dates == true : !found.is_moment() || has_dates == false) {
        reason = !has_dates   ? "is no number or date; mend it, or pass over such records with --skip-limit N"
                 : *has_dates ? "is not a date; mend it, or pass over such records with --skip-limit N"
                              : "is not a number; mend it, or pass over such records with --skip-limit N";
      } else if (std::abs(position_of(found)) > Extent::largest) {
        reason = "is beyond 1e300; scale it with fmap";
      }
      if (reason != nullptr) return describe_fault(printable(field->name()), values[i], Value::fault(reason));
      has_dates = found.is_moment();
    }
    dates_ = dates;
    points_.x.dates = dates[0].value_or(false);
    points_.y.dates = dates[1].value_or(false);
    return std::nullopt;
  }

  size_t series_of(size_t i, Value key, Arena& arena) {
    const size_t series = series_.find(i, key, arena);
    if (series == most_series) {
      fail(ErrorClass::system, "{} has over {} values, which is the limit for --by; keep fewer with ffilter",
           printable(options_.by->name()), most_series);
    }
    return series;
  }

  void add(const std::vector<Reading>& readings, size_t i, size_t series, Arena& arena) {
    if (options_.kind == PlotKind::bar) return add_to_bars(readings, i, series, arena);
    const Value x = counts_records_ ? Value::of_integer(records_) : readings[0].found[i];
    if (x.is(Kind::null)) return;
    if (options_.kind == PlotKind::hist) points_.add({position_of(x), 0, 0});
    for (size_t which = first_y_; which < readings.size(); ++which) {
      const Value y = readings[which].found[i];
      if (!y.is(Kind::null)) points_.add({position_of(x), position_of(y), series + which - first_y_});
    }
  }

  void add_to_bars(const std::vector<Reading>& readings, size_t i, size_t series, Arena& arena) {
    const size_t group = groups_.find(i, readings[0].values[i], arena);
    if (group == most_bars) {
      fail(
          ErrorClass::system,
          "{} has over {} values, which is the limit for bars; keep the largest with fgroup, fsort and fhead",
          printable(options_.fields[0].name()), most_bars);
    }
    if (group == sums_.size()) sums_.emplace_back();
    if (readings.size() == 1) sums_[group][series].add(Value::of_integer(1));
    for (size_t which = 1; which < readings.size(); ++which) {
      const Value number = readings[which].found[i];
      if (number.is_number()) sums_[group][series + which - 1].add(number);
    }
  }

  std::vector<BarGroup> bar_groups() const {
    Arena arena;
    std::vector<BarGroup> groups;
    for (size_t group = 0; group < sums_.size(); ++group) {
      std::vector<std::optional<Bar>> bars;
      for (const Sum& sum : sums_[group]) {
        bars.emplace_back();
        if (sum.count() == 0) continue;
        const Value total = sum.total(arena);
        if (!total.is_number() || std::abs(total.real()) > Extent::largest)
          fail(ErrorClass::eval, "the sum for {} is beyond 1e300; scale it with fmap", groups_.labels[group]);
        bars.back() = {total.real(), total.is_exact() ? std::string(text_of(total, arena))
                                                      : fmt::format("{:.6g}", total.real())};
      }
      if (std::ranges::any_of(bars, &std::optional<Bar>::has_value))
        groups.push_back({groups_.labels[group], std::move(bars)});
    }
    return groups;
  }

  std::string paint() const {
    Captions captions = {printable(options_.title),
                         counts_records_ ? "record" : printable(options_.fields[0].name())};
    for (size_t i = first_y_; i < options_.fields.size(); ++i)
      captions.series.push_back(printable(options_.fields[i].name()));
    if (captions.series.empty()) captions.series = {"count"};
    if (captions.series.size() == 1) captions.y = captions.series[0];
    if (!series_.labels.empty()) captions.series = series_.labels;

    if (const std::vector<BarGroup> groups = bar_groups(); !groups.empty())
      return painter_->bars(captions, groups);
    if (points_.empty()) return painter_->nothing(captions);
    if (options_.kind == PlotKind::hist)
      return painter_->histogram(captions, points_, binning_axis(points_.x, options_.bins.value_or(20)));
    return painter_->points(captions, points_, options_.kind == PlotKind::line);
  }

  PlotOptions options_;
  bool counts_records_;  // and has their numbers for x
  size_t first_y_;       // among the fields
  std::unique_ptr<Painter> painter_;
  Output output_;

  int64_t records_ = 0;
  std::array<std::optional<bool>, 2> dates_;  // of x and y
  Categories series_;
  Points points_;
  Categories groups_;
  std::vector<std::array<Sum, most_series>> sums_;  // for each group
};

}  // namespace

std::unique_ptr<Sink> make_plot_sink(PlotOptions options) {
  const size_t fields = options.fields.size();
  if (fields == 0) fail_usage("give a field to draw; --help shows how");
  if (options.kind == PlotKind::hist && (fields > 1 || options.by))
    fail_usage("hist takes one field, and no --by");
  if (options.kind != PlotKind::hist && options.bins) fail_usage("--bins is only for hist");
  if (options.kind == PlotKind::scatter && fields < 2) fail_usage("scatter takes two fields, X and Y");
  if (fields > 2 && options.by) fail_usage("--by makes the series, so give one field of values with it");
  if (fields > most_series + 1) fail_usage("a chart has at most {} series", most_series);
  return std::make_unique<PlotSink>(std::move(options));
}

}  // namespace filter
