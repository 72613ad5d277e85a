#include "libfilter/formats/xml/block_parser.hpp"

#include <expat.h>

#include <algorithm>
#include <exception>

#include "libfilter/base/limits.hpp"
#include "libfilter/base/lines.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/formats/xml/names.hpp"

namespace filter {
namespace {

// Otherwise, in a document with an external DTD, expat would silently drop the entities that it cannot know.
constexpr std::string_view declaration = R"(<?xml version="1.0" standalone="yes"?>)";

// Some versions of expat recurse for each entity that names another.
constexpr size_t most_entities = 10'000;

// The same as expat's own limit on entities, which does not count the default values of attributes.
constexpr size_t most_growth = 100;
constexpr size_t free_growth = 8 << 20;
constexpr std::string_view too_much_growth =
    "the DOCTYPE makes the text grow over 100 times, which is the limit; is this an entity bomb?";

struct Fault {
  XML_Error code;
  size_t at;
};

std::string describe(Fault fault, std::string_view text) {
  const std::string_view rest = text.substr(fault.at);
  if (valid_utf8_prefix(rest.substr(0, 4)) == 0 && !rest.empty())
    return describe_bad_encoding(text.substr(0, next_line(text, fault.at)));
  switch (fault.code) {
    case XML_ERROR_AMPLIFICATION_LIMIT_BREACH: return std::string(too_much_growth);
    case XML_ERROR_NO_ELEMENTS:
    case XML_ERROR_UNCLOSED_TOKEN:
    case XML_ERROR_UNCLOSED_CDATA_SECTION:
      return "the XML ends before its root element does; is the file cut short?";
    default: break;
  }
  // Expat stops a little after the cause.
  size_t from = fault.at;
  while (from > 0 && fault.at - from < 20 && !is_line_end(text[from - 1]) && text[from - 1] != '>') --from;
  while (from > 0 && (text[from] & 0xC0) == 0x80) --from;
  const std::string shown = in_quotes(without_line_end(text.substr(from, next_line(text, fault.at) - from)));
  switch (fault.code) {
    case XML_ERROR_EXTERNAL_ENTITY_HANDLING:
      return fmt::format("{} has an external entity, and those are never read; put its text in its place",
                         shown);
    case XML_ERROR_UNDEFINED_ENTITY:
      return fmt::format("{} has an entity that the file does not declare; write the character itself",
                         shown);
    case XML_ERROR_JUNK_AFTER_DOC_ELEMENT:
      return fmt::format("{} follows the root element; give each document as a file of its own", shown);
    case XML_ERROR_INVALID_TOKEN:
      return fmt::format("invalid XML at {}; in text, write & as &amp; and < as &lt;", shown);
    default: return fmt::format("invalid XML at {}: {}; mend it", shown, XML_ErrorString(fault.code));
  }
}

// Runs expat over a block. With no tree, it only checks.
class BlockParser {
 public:
  BlockParser(const XmlBlock& block, std::string_view record, RecordTree* tree,
              std::function<void(size_t)> on_record)
      : block_(block), record_(record), tree_(tree), on_record_(std::move(on_record)) {}

  // Reads from `from`, where `context` holds, up to the end or the first fault.
  std::optional<Fault> run(std::string_view context, size_t from) {
    start(context, from);
    bool good = feed(declaration, false) && feed(context, false);
    // In growing pieces, as expat copies each, and the rest is read again after a bad record.
    std::string_view rest = block_.text.substr(from);
    for (size_t size = 4096; good && size < rest.size(); size *= 2) {
      good = feed(rest.substr(0, size), false);
      rest.remove_prefix(size);
    }
    if (good && feed(rest, true)) return std::nullopt;

    const XML_Error code = XML_GetErrorCode(parser_.get());
    const bool unfinished = code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN ||
                            code == XML_ERROR_PARTIAL_CHAR || code == XML_ERROR_UNCLOSED_CDATA_SECTION;
    if (!block_.last && (tree_ == nullptr ? unfinished : code == XML_ERROR_NO_ELEMENTS && !tree_->is_open()))
      return std::nullopt;
    if (code == XML_ERROR_NO_MEMORY) throw std::bad_alloc();
    return Fault{code, position()};
  }

  // Counted on from the last call.
  size_t line_at(size_t at) {
    if (at < counted_) return count_line_ends(block_.text.substr(0, at));
    line_ += count_line_ends(block_.text.substr(counted_, at - counted_));
    counted_ = at;
    return line_;
  }

  [[noreturn]] void refuse(Fault fault) {
    if (const std::string_view text = trim(block_.text);
        !block_.start.is_inside_root() && !text.empty() && text[0] > ' ' && text[0] != '<') {
      fail(ErrorClass::parse, "this is not XML, as it starts with {}; try csvsrc, jsonsrc or linesrc",
           in_quotes(without_line_end(text.substr(0, next_line(text, 0)))));
    }
    const size_t at = std::min(fault.at, without_line_end(block_.text).size());
    throw Error(ErrorClass::parse, describe(fault, block_.text), {"", line_at(at)});
  }

 private:
  // Exceptions cannot pass through C.
  template <auto method, typename... Arguments>
  static void call(void* data, Arguments... arguments) {
    auto& self = *static_cast<BlockParser*>(data);
    if (self.thrown_) return;
    try {
      (self.*method)(arguments...);
    } catch (...) {
      self.thrown_ = std::current_exception();
      XML_StopParser(self.parser_.get(), XML_FALSE);
    }
  }

  void start(std::string_view context, size_t from) {
    parser_.reset(XML_ParserCreate("UTF-8"));
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), call<&BlockParser::open>, call<&BlockParser::close>);
    XML_SetCharacterDataHandler(parser_.get(), call<&BlockParser::add_text>);
    XML_SetEntityDeclHandler(parser_.get(),
                             [](void* data, auto... /*entity*/) { call<&BlockParser::count_entity>(data); });
    XML_SetExternalEntityRefHandler(parser_.get(), [](auto... /*entity*/) { return int{XML_STATUS_ERROR}; });
    from_ = from;
    prefix_ = declaration.size() + context.size();
    entities_ = 0;
    verbatim_ = {0};
    grow(context.size());
  }

  bool feed(std::string_view text, bool last) {
    const XML_Status status =
        XML_Parse(parser_.get(), text.data(), static_cast<int>(text.size()), last ? 1 : 0);
    if (thrown_) std::rethrow_exception(thrown_);
    return status == XML_STATUS_OK;
  }

  size_t position() const {
    const auto index = static_cast<size_t>(std::max<XML_Index>(XML_GetCurrentByteIndex(parser_.get()), 0));
    return std::min(from_ + index - std::min(index, prefix_), block_.text.size());
  }

  [[noreturn]] void refuse(const std::string& message) {
    throw Error(ErrorClass::parse, message, {"", line_at(position())});
  }

  void grow(size_t size) {
    produced_ += size;
    if (produced_ > free_growth + most_growth * block_.text.size()) refuse(std::string(too_much_growth));
    if (tree_ != nullptr && tree_->size() > limits::record_bytes)
      refuse(fmt::format("a record is over {} MiB, which is the limit", limits::record_bytes >> 20));
  }

  void count_entity() {
    if (++entities_ > most_entities)
      refuse(fmt::format("there are over {} entities, which is the limit", most_entities));
  }

  void open(const char* name, const char** attributes) {
    if (verbatim_.size() > limits::nesting)
      refuse(fmt::format("elements are nested over {} deep, which is the limit", limits::nesting));
    bool verbatim = verbatim_.back() != 0;
    for (const char** pair = attributes; *pair != nullptr; pair += 2) {
      const std::string_view key = pair[0];
      const std::string_view value = pair[1];
      if (key == "xml:space") verbatim = value == "preserve";
      grow(key.size() + value.size());
    }
    verbatim_.push_back(verbatim ? 1 : 0);
    if (tree_ == nullptr) return;
    if (!tree_->is_open()) {
      if (record_.empty() ? verbatim_.size() != 3 : !is_named(name, record_)) return;
      record_line_ = line_at(position());
    }
    grow(4);
    tree_->open(name, attributes, verbatim);
  }

  void add_text(const char* text, int size) {
    if (tree_ == nullptr || !tree_->is_open()) return;
    grow(static_cast<size_t>(size));
    tree_->add_text({text, static_cast<size_t>(size)});
  }

  void close(const char* /*name*/) {
    verbatim_.pop_back();
    if (tree_ == nullptr || !tree_->is_open()) return;
    tree_->close();
    if (!tree_->is_open()) on_record_(record_line_);
  }

  const XmlBlock& block_;
  std::string_view record_;
  RecordTree* tree_;
  std::function<void(size_t)> on_record_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{nullptr, XML_ParserFree};
  std::exception_ptr thrown_;
  std::vector<uint8_t> verbatim_;  // for the document and each open element
  size_t from_ = 0;
  size_t prefix_ = 0;
  size_t entities_ = 0;
  size_t produced_ = 0;
  size_t counted_ = 0;
  size_t line_ = 0;
  size_t record_line_ = 0;
};

// Steps on to the end of the record that a fault lies in, if there is one and it may be skipped.
std::optional<XmlOutline::Piece> spoiled_record(XmlOutline& outline, std::string_view text, size_t at,
                                                Fault fault) {
  if (fault.code == XML_ERROR_AMPLIFICATION_LIMIT_BREACH) return std::nullopt;
  std::optional<XmlOutline::Piece> piece;
  while ((piece = outline.next(text, at)) && piece->end <= fault.at) at = piece->end;
  return piece && piece->is_record && piece->begin <= fault.at ? piece : std::nullopt;
}

}  // namespace

size_t parse_xml_block(const XmlBlock& block, const XmlOptions& options, const FieldStyles& styles,
                       XmlNamesMet& met, Batch& batch, const std::function<void()>& flush) {
  RecordTree tree(options, styles, met);
  RecordBuilder records;
  const auto finish = [&] {
    records.finish(batch);
    batch.fields_known = false;
    batch.dress = Dress::jsonl;
  };
  const auto pass_on = [&] {
    finish();
    flush();
  };
  BlockParser parser(block, options.record, &tree, [&](size_t line) {
    tree.add_to(records);
    records.end_record(line);
    if (records.is_full()) pass_on();
  });

  XmlOutline outline = block.start;
  for (size_t at = 0; const std::optional<Fault> fault = parser.run(outline.context(), at);) {
    tree.clear();
    const auto record = spoiled_record(outline, block.text, at, *fault);
    if (!record) {
      // An earlier bad record is the first thing to tell.
      if (!batch.rejects.empty()) pass_on();
      parser.refuse(*fault);
    }
    const std::string_view text = block.text.substr(record->begin, record->end - record->begin);
    reject_text(batch, records.records(), parser.line_at(fault->at), text,
                describe({fault->code, fault->at - record->begin}, text) +
                    ", or set such records aside with --rejects FILE");
    at = record->end;
  }
  finish();
  return parser.line_at(block.text.size());
}

void check_xml_block(const XmlBlock& block) {
  BlockParser parser(block, "", nullptr, {});
  if (const std::optional<Fault> fault = parser.run(block.start.context(), 0)) parser.refuse(*fault);
}

void check_unfinished_xml_record(const XmlBlock& block) {
  BlockParser parser(block, "", nullptr, {});
  const std::optional<Fault> fault = parser.run(block.start.context(), 0);
  if (fault && (!block.start.is_inside_root() || fault->code == XML_ERROR_TAG_MISMATCH ||
                fault->code == XML_ERROR_AMPLIFICATION_LIMIT_BREACH)) {
    parser.refuse(*fault);
  }
}

}  // namespace filter
