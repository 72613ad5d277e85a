#include "libfilter/formats/xml/record_tree.hpp"

#include "libfilter/base/unicode.hpp"
#include "libfilter/formats/xml/layout.hpp"
#include "libfilter/formats/xml/names.hpp"

namespace filter {
namespace {

std::string_view without_spaces(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

// Attributes that speak to XML processors, and say nothing of the record.
bool is_plumbing(std::string_view name) {
  return name == "xmlns" || name.starts_with("xmlns:") || name == "xml:space" || name.ends_with(":nil") ||
         name.ends_with(":schemaLocation") || name.ends_with(":noNamespaceSchemaLocation");
}

template <typename Matches>
bool note_those_seen(const std::vector<Field>& wanted, Matches matches) {
  bool any = false;
  for (const Field& field : wanted) {
    if (!matches(field.name())) continue;
    field.note_seen();
    any = true;
  }
  return any;
}

}  // namespace

void RecordTree::open(const char* name, const char* const* attributes, bool verbatim) {
  if (is_open()) {
    open_.back().has_children = true;
    add_own_text(without_spaces(pending_text()));
  }
  open_.push_back({static_cast<uint32_t>(nodes_.size()), verbatim});
  nodes_.emplace_back().name = &next_name(name, Role::element);
  for (; *attributes != nullptr; attributes += 2) {
    Name& attribute = next_name(attributes[0], Role::attribute);
    if (attribute.ignored) continue;
    const size_t begin = text_.size();
    text_.append(attributes[1]);
    add_leaf(attribute, text_.view().substr(begin));
  }
  pending_ = text_.size();
}

void RecordTree::close() {
  const Open element = open_.back();
  const std::string_view text = element.has_children ? without_spaces(pending_text())
                                : element.verbatim   ? pending_text()
                                                     : without_layout(pending_text());
  if (nodes_.size() == element.node + 1 && element.node > 0) {
    nodes_.back().text_begin = static_cast<uint32_t>(text.data() - text_.data());
    nodes_.back().text_size = static_cast<uint32_t>(text.size());
  } else {
    add_own_text(text);
    label_members(element.node);
  }
  nodes_[element.node].end = static_cast<uint32_t>(nodes_.size());
  open_.pop_back();
  pending_ = text_.size();
}

void RecordTree::add_to(RecordBuilder& records) {
  for (uint32_t position = 1; position < nodes_.size(); position = nodes_[position].end) {
    const Node& node = nodes_[position];
    if (node.label == nullptr) continue;
    if (node.end == position + 1 && node.repeat == 0 && !node.name->listed) {
      records.add(node.label->text, Value::of_cell(text_of(node), node.label->style));
    } else if (node.name->role == Role::text) {
      records.add(node.label->text, Value::of_cell(joined_text(position), node.label->style));
    } else {
      json_.clear();
      write_member(position);
      records.add(node.label->text, Value::of_text(json_, Kind::nested));
    }
  }
  clear();
}

void RecordTree::clear() {
  nodes_.clear();
  open_.clear();
  text_.truncate(0);
  pending_ = 0;
}

RecordTree::Name& RecordTree::next_name(const char* spelling, Role role) {
  Name* name = previous_ == nullptr ? nullptr : previous_->successor;
  if (name == nullptr || name->role != role || std::strcmp(name->spelling.c_str(), spelling) != 0) {
    name = &name_for(spelling, role);
    if (previous_ != nullptr) previous_->successor = name;
  }
  return *(previous_ = name);
}

RecordTree::Name& RecordTree::name_for(std::string_view spelling, Role role) {
  auto& names = names_[static_cast<size_t>(role)];
  if (const auto found = names.find(spelling); found != names.end()) return *found->second;

  const std::string label = unescape_xml_name(local_name(spelling));
  const std::string distinct =
      role == Role::text ? "#text" : (role == Role::attribute ? "@" : "") + unescape_xml_name(spelling);
  Name& name =
      all_names_.emplace_back(Name{std::string(spelling), role, &label_for(label), &label_for(distinct)});
  name.ignored = role == Role::attribute && is_plumbing(spelling);
  name.listed = role == Role::element && note_those_seen(options_.lists, [&](const std::string& wanted) {
                  return is_named(spelling, wanted) || label == wanted;
                });
  if (role == Role::element) met_.elements.add(label);
  if (!name.ignored) met_.fields.add(label);
  names.emplace(name.spelling, &name);
  return name;
}

RecordTree::Label& RecordTree::label_for(const std::string& text) {
  const auto [entry, is_new] = labels_.try_emplace(text);
  Label& label = entry->second;
  if (!is_new) return label;
  label.text = text;
  append_json_string(label.key, text);
  label.key += ':';
  const bool verbatim = note_those_seen(
      options_.reading.verbatim, [&](const std::string& wanted) { return folded(wanted) == folded(text); });
  const auto sampled = styles_.find(text);
  label.style = sampled != styles_.end()
                    ? sampled->second
                    : options_.reading.style(verbatim ? Content::verbatim : Content::text);
  return label;
}

void RecordTree::add_leaf(Name& name, std::string_view text) {
  nodes_.push_back({&name, static_cast<uint32_t>(text.data() - text_.data()),
                    static_cast<uint32_t>(text.size()), static_cast<uint32_t>(nodes_.size() + 1)});
}

// A record's own text goes by its element's name, which would otherwise be lost.
void RecordTree::add_own_text(std::string_view text) {
  if (text.empty()) return;
  add_leaf(name_for(open_.size() == 1 ? std::string_view(nodes_[0].name->spelling) : "value", Role::text),
           text);
}

// Chains the members that have one name, and labels the first of each chain.
void RecordTree::label_members(uint32_t parent) {
  ++serial_;
  bool clash = false;
  for (uint32_t position = parent + 1; position < nodes_.size(); position = nodes_[position].end) {
    Name& name = *nodes_[position].name;
    if (std::exchange(name.serial, serial_) == serial_) {
      nodes_[name.latest].repeat = position;
    } else {
      Label& label = *name.label;
      label.claims = std::exchange(label.serial, serial_) == serial_ ? label.claims + 1 : 1;
      clash = clash || label.claims > 1;
      nodes_[position].label = &label;
    }
    name.latest = position;
  }
  for (uint32_t position = parent + 1; clash && position < nodes_.size(); position = nodes_[position].end) {
    Node& node = nodes_[position];
    if (node.label != nullptr && node.label->claims > 1) node.label = node.name->distinct_label;
  }
}

std::string_view RecordTree::joined_text(uint32_t first) {
  joined_ = text_of(nodes_[first]);
  for (uint32_t next = nodes_[first].repeat; next != 0; next = nodes_[next].repeat)
    joined_.append(1, ' ').append(text_of(nodes_[next]));
  return joined_;
}

void RecordTree::write_member(uint32_t first) {
  const Node& node = nodes_[first];
  if (node.name->role == Role::text) return append_json_string(json_, joined_text(first));
  if (node.repeat == 0 && !node.name->listed) return write_node(first);
  for (uint32_t position = first; position != 0; position = nodes_[position].repeat) {
    json_ += position == first ? '[' : ',';
    write_node(position);
  }
  json_ += ']';
}

void RecordTree::write_node(uint32_t position) {
  const Node& node = nodes_[position];
  if (node.end == position + 1) {
    if (node.text_size > 0) return append_json_string(json_, text_of(node));
    json_ += "null";
    return;
  }
  for (uint32_t member = position + 1; member < node.end; member = nodes_[member].end) {
    if (nodes_[member].label == nullptr) continue;
    json_ += member == position + 1 ? '{' : ',';
    json_ += nodes_[member].label->key;
    write_member(member);
  }
  json_ += '}';
}

}  // namespace filter
