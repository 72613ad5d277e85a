#include "libfilter/formats/xml/xml_source.hpp"

#include <map>
#include <mutex>

#include "libfilter/base/limits.hpp"
#include "libfilter/base/suggest.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/formats/xml/block_parser.hpp"
#include "libfilter/formats/xml/declaration.hpp"

namespace filter {
namespace {

// Every block's parser reads the context again.
constexpr size_t longest_context = 1 << 20;

// Of a record past the limit, only so much is searched for a fault that explains it. Expat is slow over tiny
// elements, and keeps every name.
constexpr size_t longest_check = 16 << 20;

// What has been met in all the files so far.
struct Findings {
  bool record = false;
  bool told_names = false;
  bool told_text = false;
  bool told_size = false;
  std::vector<std::string> other_names;
  XmlNamesMet in_records;
};

FieldStyles sample_styles(std::string_view text, const XmlOptions& options, XmlNamesMet& met) {
  Batch batch;
  std::optional<Batch> first;
  const XmlOutline start(options.record);
  XmlOutline outline = start;
  size_t size = 0;
  while (const auto piece = outline.next(text, size)) size = piece->end;
  try {
    // A root that is the record has no pieces.
    parse_xml_block({start, outline.is_inside_root() ? text.substr(0, size) : text, false}, options, {}, met,
                    batch, [&] {
                      if (!first) first = batch;
                      batch = {};
                    });
  } catch (const Error& error) {
    // Its block will meet it again, and know the place.
    if (error.kind != ErrorClass::parse) throw;
  }
  const Batch& sample = first ? *first : batch;
  const std::vector<Style> styles = decide_styles(sample, options.reading, false);
  FieldStyles by_name;
  for (size_t i = 0; i < styles.size(); ++i) by_name.emplace(sample.columns[i].name, styles[i]);
  return by_name;
}

class XmlParser final : public TextParser {
 public:
  XmlParser(const XmlOptions& options, Input& input, Findings& findings, bool last_file)
      : options_(options),
        name_(printable(input.name())),
        styles_(sample_styles(peek_sample(input), options, findings.in_records)),
        outline_(options.record),
        findings_(findings),
        last_file_(last_file) {}

  size_t cut(Block& block, Turn& turn) override {
    XmlBlock whole = {outline_, block.text, block.last};
    if (block.last && !outline_.is_inside_root() && trim(block.text).empty())
      fail(ErrorClass::parse, "there is no root element; did whatever wrote the XML fail?");
    size_t size = 0;
    while (const auto piece = outline_.next(block.text, size)) {
      size = piece->end;
      if (outline_.context().size() > longest_context) refuse_context(whole);
    }
    tell_findings(whole, turn);
    if (!block.last && (size == 0 || !outline_.is_inside_root())) {
      outline_ = whole.start;
      check_long_record(whole, turn);
      return 0;
    }
    checked_ = false;
    if (!block.last) whole.text = block.text.substr(0, size);
    const std::lock_guard lock(mutex_);
    return blocks_.emplace(block.text.data(), std::move(whole)).first->second.text.size();
  }

  size_t parse(const Block& block, Batch& batch, const std::function<void()>& flush) const override {
    std::unique_lock lock(mutex_);
    const auto entry = blocks_.extract(block.text.data());
    lock.unlock();
    return entry ? parse_xml_block(entry.mapped(), options_, styles_, findings_.in_records, batch, flush) : 0;
  }

 private:
  [[noreturn]] static void refuse_context(const XmlBlock& block) {
    check_xml_block(block);
    fail(ErrorClass::parse,
         "the DOCTYPE and the start tags around the records are over {} MiB, which is the limit",
         longest_context >> 20);
  }

  // After a tag that is never closed, the rest of the file would pass for one record and be held in memory.
  void check_long_record(const XmlBlock& block, Turn& turn) {
    if (block.text.size() > limits::record_bytes) {
      check_xml_block({block.start, block.text.substr(0, longest_check), false});
      fail(ErrorClass::parse,
           "the record that starts here is over {} MiB, which is the limit; name an element inside it with "
           "--record",
           limits::record_bytes >> 20);
    }
    if (block.text.size() > 1 << 20 && !std::exchange(checked_, true)) check_unfinished_xml_record(block);
    if (block.text.size() > 16 << 20 && options_.record.empty() &&
        !std::exchange(findings_.told_size, true)) {
      turn.note(fmt::format(
          "{}: a child of the root is over 16 MiB; if it only wraps the records, name them with --record",
          name_));
    }
  }

  void tell_findings(const XmlBlock& block, Turn& turn) {
    const std::vector<std::string>& names = outline_.names();
    if (options_.record.empty()) {
      if (names.size() > 1 && !std::exchange(findings_.told_names, true)) {
        turn.note(
            fmt::format("{}: both <{}> and <{}> are taken as records; --record NAME takes only one kind",
                        name_, printable(names[0]), printable(names[1])));
      }
      if (outline_.met_text_in_root() && !std::exchange(findings_.told_text, true)) {
        turn.note(fmt::format(
            "{}: the root has text of its own, which is in no record; --record with its name keeps it",
            name_));
      }
    } else if (block.last) {
      findings_.record = findings_.record || outline_.met_record();
      if (!names.empty()) findings_.other_names = names;
      if (last_file_ && !findings_.record && !findings_.other_names.empty()) {
        check_xml_block(block);
        fail_usage("no element is named {}{}", in_quotes(options_.record),
                   suggest(options_.record, findings_.other_names));
      }
    }
  }

  const XmlOptions& options_;
  std::string name_;
  FieldStyles styles_;
  XmlOutline outline_;
  Findings& findings_;
  bool last_file_;
  bool checked_ = false;  // the start of the record that is unfinished

  // From cut() to parse(), by where their text starts.
  mutable std::mutex mutex_;
  mutable std::map<const char*, XmlBlock> blocks_;
};

class XmlFiles final : public TextSource {
 public:
  XmlFiles(TextOptions text, const XmlOptions& options, Findings& findings)
      : TextSource(std::move(text)), options_(options), findings_(findings) {}

 private:
  std::unique_ptr<TextParser> begin_file(size_t position, Input& input, uint64_t& line) override {
    take_xml_declaration(input, !text_options().encoding.empty(), line);
    return std::make_unique<XmlParser>(options_, input, findings_,
                                       position + 1 == text_options().paths.size());
  }

  const XmlOptions& options_;
  Findings& findings_;
};

// Reads the files, and then tells of the names in the options that no record had.
class XmlSource final : public Source {
 public:
  XmlSource(TextOptions text, XmlOptions options)
      : options_(std::move(options)), files_(std::move(text), options_, findings_) {}

  Task next() override {
    if (ended_) return {};
    if (Task task = files_.next()) return task;
    ended_ = true;
    return [this](Batch& /*batch*/, Turn& turn) {
      turn.wait();
      tell_unknown_names(turn);
    };
  }

  void interrupt() override { files_.interrupt(); }
  Progress progress() const override { return files_.progress(); }

 private:
  void tell_unknown_names(Turn& turn) const {
    const std::vector<std::string> fields = findings_.in_records.fields.all();
    if (fields.empty()) return;
    for (const Field& field : options_.reading.verbatim) {
      if (!field.was_seen()) field.fail_unknown(fields);
    }
    // No error, as --list is for elements that come any number of times, and that may be never.
    for (const Field& list : options_.lists) {
      if (list.was_seen()) continue;
      turn.note(fmt::format("--list: no record has an element named {}{}", in_quotes(list.name()),
                            suggest(list.name(), findings_.in_records.elements.all())));
    }
  }

  XmlOptions options_;
  Findings findings_;
  XmlFiles files_;
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<Source> make_xml_source(TextOptions text, XmlOptions options) {
  return std::make_unique<XmlSource>(std::move(text), std::move(options));
}

}  // namespace filter
