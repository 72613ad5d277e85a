#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace filter {

// Finds where the records of an XML document begin and end, so that threads can parse it block by block. It
// only counts tags, and leaves all checking to the parser. A copy can take over from the same place.
class XmlOutline {
 public:
  // The records are the elements of this name, or if it is empty the root's children.
  explicit XmlOutline(std::string record) : record_(std::move(record)) {}

  struct Piece {
    size_t begin;
    size_t end;
    bool is_record;  // and its end tag has the right name
  };

  // Steps over the next record, or the next markup outside them. Returns nothing, and stays where it is, if
  // that is incomplete, nested too deeply, or ends the root. The text has padding behind it.
  std::optional<Piece> next(std::string_view text, size_t at);

  bool is_inside_root() const { return !open_.empty(); }

  // What a parser must have read to go on from here: the DOCTYPE, and the start tags that are open.
  const std::string& context() const { return context_; }

  bool met_record() const { return met_record_; }
  bool met_text_in_root() const { return met_text_in_root_; }
  // The first few names of elements below the root, other than those inside records.
  const std::vector<std::string>& names() const { return names_; }

 private:
  void note_name(std::string_view name);

  std::string record_;
  std::string context_;
  std::vector<size_t> open_;  // where each start tag is in the context
  std::vector<std::string> names_;
  bool met_record_ = false;
  bool met_text_in_root_ = false;
};

}  // namespace filter
