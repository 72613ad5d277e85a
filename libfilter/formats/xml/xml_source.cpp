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

// What has been met in all the files so far.
struct Findings {
  bool record = false;
  bool told_names = false;
  bool told_text = false;
  bool told_size = false;
  std::vector<std::string> other_names;
};

FieldStyles sample_styles(std::string_view text, const XmlOptions& options) {
  Batch batch;
  std::optional<Batch> first;
  const XmlOutline start(options.record);
  XmlOutline outline = start;
  size_t size = 0;
  while (const auto piece = outline.next(text, size)) size = piece->end;
  try {
    // A root that is the record has no pieces.
    parse_xml_block({start, outline.is_inside_root() ? text.substr(0, size) : text, false}, options, {},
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
        styles_(sample_styles(peek_sample(input), options)),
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
    if (!block.last) whole.text = block.text.substr(0, size);
    const std::lock_guard lock(mutex_);
    return blocks_.emplace(block.text.data(), std::move(whole)).first->second.text.size();
  }

  size_t parse(const Block& block, Batch& batch, const std::function<void()>& flush) const override {
    std::unique_lock lock(mutex_);
    const auto entry = blocks_.extract(block.text.data());
    lock.unlock();
    return entry ? parse_xml_block(entry.mapped(), options_, styles_, batch, flush) : 0;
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
      fail(ErrorClass::parse,
           "the record that starts here is over {} MiB, which is the limit; name an element inside it with "
           "--record",
           limits::record_bytes >> 20);
    }
    if (block.text.size() > 1 << 20) check_xml_block(block);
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

  // From cut() to parse(), by where their text starts.
  mutable std::mutex mutex_;
  mutable std::map<const char*, XmlBlock> blocks_;
};

class XmlSource final : public TextSource {
 public:
  XmlSource(TextOptions text, XmlOptions options)
      : TextSource(std::move(text)), options_(std::move(options)) {}

 private:
  std::unique_ptr<TextParser> begin_file(size_t position, Input& input, uint64_t& line) override {
    take_xml_declaration(input, !text_options().encoding.empty(), line);
    return std::make_unique<XmlParser>(options_, input, findings_,
                                       position + 1 == text_options().paths.size());
  }

  XmlOptions options_;
  Findings findings_;
};

}  // namespace

std::unique_ptr<Source> make_xml_source(TextOptions text, XmlOptions options) {
  return std::make_unique<XmlSource>(std::move(text), std::move(options));
}

}  // namespace filter
