#include "libfilter/formats/csv/csv_source.hpp"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <unordered_map>
#include <unordered_set>

#include "libfilter/base/limits.hpp"
#include "libfilter/base/lines.hpp"
#include "libfilter/base/parallel.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/formats/csv/parser.hpp"

namespace filter {
namespace {

// The fields of several files, combined by name.
class FieldUnion {
 public:
  // Respells `names` as earlier files spelled them. Returns whether the set differs from the earlier files'.
  bool add(std::vector<std::string>& names) {
    const size_t before = all_.size();
    const std::unordered_set<std::string> own(names.begin(), names.end());
    std::unordered_set<std::string> respelled;
    for (std::string& name : names) {
      if (exact_.contains(name)) continue;
      const auto [earlier, is_new] = by_folded_.try_emplace(folded(name), name);
      if (!is_new && !own.contains(earlier->second) && respelled.insert(earlier->second).second) {
        name = earlier->second;
      } else {
        exact_.insert(name);
        all_.push_back(name);
      }
    }
    return before > 0 && !names.empty() && (all_.size() != before || names.size() != before);
  }

  const std::vector<std::string>& all() const { return all_; }

 private:
  std::vector<std::string> all_;
  std::unordered_set<std::string> exact_;
  std::unordered_map<std::string, std::string> by_folded_;
};

class CsvSource final : public TextSource {
 public:
  CsvSource(TextOptions text, CsvOptions options)
      : TextSource(std::move(text)), options_(std::move(options)) {}

 private:
  std::unique_ptr<TextParser> begin_file(size_t position, Input& input, uint64_t& line) override {
    std::unique_ptr<CsvParser> parser;
    if (position < parsers_.size()) {
      parser = std::move(parsers_[position]);
    } else {
      parser = examine(input, line);
      combine_fields(parser->layout, input.name());
    }
    if (position == 0) look_ahead();
    if (parsers_.size() == text_options().paths.size() && !options_.ragged)
      parser->all_fields = fields_.all();
    if (position + 1 == text_options().paths.size()) {
      for (const Field& field : options_.reading.verbatim) {
        if (!field.was_seen() && !fields_.all().empty()) field.fail_unknown(fields_.all());
      }
    }
    const std::string_view preamble = input.peek(parser->layout.preamble_size);
    line += count_line_ends(preamble);
    input.skip(preamble.size());
    return parser;
  }

  // With all the headers read first, the fields are known from the start, and sinks need not hold records
  // back.
  void look_ahead() {
    const std::vector<std::string>& paths = text_options().paths;
    const auto can_reread = [](const std::string& path) {
      return path != "-" && std::filesystem::is_regular_file(path);
    };
    if (!std::all_of(paths.begin() + 1, paths.end(), can_reread)) return;
    // Side by side, but the failure that counts is the first file's.
    parsers_.resize(paths.size());
    std::vector<std::exception_ptr> failures(paths.size());
    std::atomic<size_t> next = 1;
    in_parallel(std::min(text_options().threads, paths.size() / 8 + 1), [&](size_t /*thread*/) {
      for (size_t position = 0; (position = next++) < paths.size();) {
        try {
          uint64_t line = 0;
          const std::unique_ptr<Input> input = open(position, line);
          parsers_[position] = examine(*input, line);
        } catch (const std::exception&) {
          failures[position] = std::current_exception();
          next = paths.size();
        }
      }
    });
    for (size_t position = 1; position < paths.size(); ++position) {
      if (failures[position]) std::rethrow_exception(failures[position]);
      combine_fields(parsers_[position]->layout, paths[position]);
    }
  }

  void combine_fields(CsvLayout& layout, std::string_view file) {
    if (fields_.add(layout.names) && !std::exchange(noted_difference_, true))
      layout.notes.emplace_back(
          "its fields differ from those of the files before it; they are combined by name");
    for (std::string& note : layout.notes) note = fmt::format("{}: {}", printable(file), note);
  }

  std::unique_ptr<CsvParser> examine(Input& input, uint64_t line) const {
    std::string_view sample = peek_sample(input);
    std::optional<CsvLayout> layout;
    while (!(layout = find_layout(input, sample, line))) sample = peek_sample(input, sample.size());

    auto parser = std::make_unique<CsvParser>(std::move(*layout), options_.ragged);
    if (text_options().skip_last == 0) parser->name_for_totals = input.name();
    decide_styles_from(sample, *parser);
    return parser;
  }

  // Leaves in `sample` only whole rows of the table. Returns nothing if the sample is too short to tell.
  std::optional<CsvLayout> find_layout(Input& input, std::string_view& sample, uint64_t line) const {
    const bool whole = input.exhausted() && input.peek(sample.size() + 1).size() == sample.size();
    sample = input.peek(sample.size());
    try {
      const std::string_view text =
          sample.substr(0, whole ? without_last_lines(sample, text_options().skip_last) : sample.size());
      std::optional<CsvLayout> layout = find_csv_layout(text, whole, input.name(), options_);
      if (!layout && sample.size() > limits::record_bytes)
        throw Error(
            ErrorClass::parse,
            fmt::format(
                "the first record does not end within {} MiB, which is the limit; is a quote left open?",
                limits::record_bytes >> 20));
      if (!layout) return layout;
      sample = text.substr(layout->preamble_size);
      if (!whole) sample = sample.substr(0, whole_csv_rows(sample, layout->dialect));
      return layout;
    } catch (Error& error) {
      error.place = {input.name(), line + error.place.line};
      throw;
    }
  }

  void decide_styles_from(std::string_view rows, CsvParser& parser) const {
    Batch sample;
    std::optional<Batch> first;
    parser.parse({.buffer = nullptr, .text = rows, .parts = {}}, sample, [&] {
      if (!first) first = sample;
      sample = {};
    });
    const std::vector<Style> styles =
        decide_styles(first ? *first : sample, options_.reading, parser.layout.dialect.delimiter == ';');
    std::copy_n(styles.begin(), parser.layout.names.size(), parser.styles.begin());
    parser.styles.back() = options_.reading.style(Content::text);
  }

  CsvOptions options_;
  std::vector<std::unique_ptr<CsvParser>> parsers_;
  FieldUnion fields_;
  bool noted_difference_ = false;
};

}  // namespace

std::unique_ptr<Source> make_csv_source(TextOptions text, CsvOptions options) {
  return std::make_unique<CsvSource>(std::move(text), std::move(options));
}

}  // namespace filter
