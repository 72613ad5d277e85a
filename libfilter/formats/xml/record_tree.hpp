#pragma once

#include <array>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "libfilter/formats/xml/names_met.hpp"
#include "libfilter/formats/xml/xml_source.hpp"
#include "libfilter/record/builder.hpp"

namespace filter {

// What the sample has decided for each field.
using FieldStyles = std::unordered_map<std::string, Style>;

// Collects the elements of one record at a time, and turns them into fields.
class RecordTree {
 public:
  // The names in `options` are noted as seen when they are met.
  RecordTree(const XmlOptions& options, const FieldStyles& styles, XmlNamesMet& met)
      : options_(options), styles_(styles), met_(met) {}

  bool is_open() const { return !open_.empty(); }
  // Roughly the bytes that the record takes so far.
  size_t size() const { return text_.size() + 4 * nodes_.size(); }

  // `attributes` are names and values by turns, up to a null. `verbatim` keeps all white space.
  void open(const char* name, const char* const* attributes, bool verbatim);
  void add_text(std::string_view text) { text_.append(text); }
  void close();

  // Adds the fields of a record that has been closed, and clears it.
  void add_to(RecordBuilder& records);
  void clear();

 private:
  enum class Role : uint8_t { element, attribute, text };

  // A field's name.
  struct Label {
    std::string text;
    std::string key;  // as in JSON, with the colon
    Style style;
    // Of the last element that had a member with this label, and how many names there wanted it.
    uint64_t serial = 0;
    uint32_t claims = 0;
  };

  // A name as the document spells it, in one role.
  struct Name {
    std::string spelling;
    Role role;
    Label* label;
    Label* distinct_label;  // for where another name has the same label
    bool listed = false;
    bool ignored = false;
    Name* successor = nullptr;  // that came next the last time, which saves most look-ups
    // Of the last element that had a member with this name, and that member.
    uint64_t serial = 0;
    uint32_t latest = 0;
  };

  // In document order, so that the members of a node are what lies between it and `end`.
  struct Node {
    Name* name = nullptr;
    uint32_t text_begin = 0;
    uint32_t text_size = 0;
    uint32_t end = 0;
    uint32_t repeat = 0;     // the next member with the same name; 0 if there is none
    Label* label = nullptr;  // null for a repeat
  };

  struct Open {
    uint32_t node;
    bool verbatim;
    bool has_children = false;
  };

  Name& next_name(const char* spelling, Role role);
  Name& name_for(std::string_view spelling, Role role);
  Label& label_for(const std::string& text);
  void add_leaf(Name& name, std::string_view text);
  std::string_view pending_text() const { return text_.view().substr(pending_); }
  void add_own_text(std::string_view text);
  void label_members(uint32_t parent);
  std::string_view text_of(const Node& node) const {
    return {text_.data() + node.text_begin, node.text_size};
  }
  std::string_view joined_text(uint32_t first);
  void write_member(uint32_t first);
  void write_node(uint32_t position);

  const XmlOptions& options_;
  const FieldStyles& styles_;
  XmlNamesMet& met_;
  std::deque<Name> all_names_;
  std::array<std::unordered_map<std::string_view, Name*>, 3> names_;  // by role
  std::unordered_map<std::string, Label> labels_;
  Name* previous_ = nullptr;
  uint64_t serial_ = 0;

  std::vector<Node> nodes_;
  std::vector<Open> open_;
  Bytes text_;
  size_t pending_ = 0;  // where the text since the last tag begins
  std::string json_;
  std::string joined_;
};

}  // namespace filter
