#include "libfilter/stages/cut.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "libfilter/base/unicode.hpp"
#include "libfilter/record/builder.hpp"
#include "libfilter/record/field.hpp"
#include "libfilter/stages/census.hpp"

namespace filter {
namespace {

// A column of the result, and the columns of the batch that it comes from.
struct Pick {
  Column column;
  std::vector<uint32_t> positions;
};

// A batch's columns by their folded names. Field looks through all the columns, which is too slow for
// thousands of items, so with more than a few it is asked only about names that several columns share.
class Directory {
 public:
  Directory(const Batch& batch, size_t items) : batch_(batch) {
    for (uint32_t position = 0; items > 8 && position < batch.columns.size(); ++position)
      by_name_[folded(batch.columns[position].name)].push_back(position);
  }

  std::vector<uint32_t> positions(const Field& field) const {
    if (by_name_.empty()) return field.positions(batch_);
    const auto found = by_name_.find(folded(field.name()));
    if (found == by_name_.end()) return {};
    if (found->second.size() > 1) return field.positions(batch_);
    field.note_seen();
    return found->second;
  }

 private:
  const Batch& batch_;
  std::unordered_map<std::string, std::vector<uint32_t>> by_name_;
};

// One item of the command line. A field that really has the item's text for its name wins over any other
// reading.
class Item {
 public:
  Item(const std::string& text, bool may_rename) : whole_(text), source_(text), name_(text) {
    if (const size_t mark = text.find_first_of(",."); mark != std::string::npos)
      stem_.emplace(text.substr(0, mark));
    if (const size_t equals = text.find('='); may_rename && equals != std::string::npos && equals > 0) {
      name_ = trim(std::string_view(text).substr(0, equals));
      source_ = Field(std::string(trim(std::string_view(text).substr(equals + 1))));
    } else if (text.find_first_of("*?") != std::string::npos) {
      for (const char c : folded(text))
        pattern_ += c == '[' || c == '\\' ? std::string{'\\', c} : std::string{c};
    }
  }

  bool is_pattern() const { return !pattern_.empty(); }
  bool renames() const { return name_ != whole_.name(); }

  void enrol(Census& census) const {
    census.watch({whole_, source_});
    if (stem_) census.watch(*stem_);
  }

  void add_to(Demand& demand) const {
    demand.add(whole_, false);
    demand.add(source_);
  }

  void recall(const Batch& header) const {
    if (is_pattern() &&
        std::ranges::any_of(header.columns, [&](const Column& column) { return matches(column); }))
      source_.note_seen();
  }

  void pick(Batch& batch, const Directory& directory, std::vector<Pick>& picks) const {
    if (is_pattern() || renames()) {
      if (std::vector<uint32_t> found = directory.positions(whole_); !found.empty()) {
        picks.push_back({{whole_.name(), *whole_.find(batch)}, std::move(found)});
        return;
      }
    }
    if (stem_) directory.positions(*stem_);  // to learn whether it is a field
    if (!is_pattern()) {
      std::vector<uint32_t> found = directory.positions(source_);
      if (batch.fields_known && found.empty()) refuse_compound();
      const Cells cells = found.size() == 1 ? batch.columns[found[0]].cells : source_.require(batch);
      picks.push_back({{name_, cells}, std::move(found)});
      return;
    }
    for (uint32_t position = 0; position < batch.columns.size(); ++position) {
      if (!matches(batch.columns[position])) continue;
      picks.push_back({batch.columns[position], {position}});
      source_.note_seen();
    }
    source_.note_missing(batch);
  }

  void check_seen() const {
    if (whole_.was_seen() || source_.was_seen()) return;
    refuse_compound();
    source_.check_seen();
  }

 private:
  bool matches(const Column& column) const {
    return fnmatch(pattern_.c_str(), folded(column.name).c_str(), 0) == 0;
  }

  void refuse_compound() const {
    if (!stem_ || !stem_->was_seen()) return;
    fail_usage("no field is named {}; {}", in_quotes(whole_.name()),
               whole_.name()[stem_->name().size()] == ',' ? "separate the fields with spaces"
                                                          : "fmap and funnest reach into an object");
  }

  Field whole_;
  Field source_;
  std::optional<Field> stem_;  // the a of a,b or a.b
  std::string name_;
  std::string pattern_;
};

class Cut final : public Filter {
 public:
  Cut(const std::vector<std::string>& texts, CutMode mode) : mode_(mode) {
    for (const std::string& text : texts) {
      const Item& item = items_.emplace_back(text, mode != CutMode::exclude);
      item.enrol(census_);
      if (mode == CutMode::rename && !item.renames())
        fail_usage("--rename takes NEW=OLD, not {}", in_quotes(text));
    }
  }

  void process(Batch& batch, Turn& /*turn*/) override {
    census_.note(batch);
    std::vector<Pick> picks;
    const Directory directory(batch, items_.size());
    for (const Item& item : items_) item.pick(batch, directory, picks);
    for (Pick& pick : picks) {
      if (mode_ == CutMode::select || pick.positions.size() < 2) continue;
      if (!batch.fields_known) return cut_by_shape(batch, picks);
      pick.positions = {pick.positions[0]};
    }
    switch (mode_) {
      case CutMode::select: return select(batch, std::move(picks));
      case CutMode::exclude: return exclude(batch, picks);
      case CutMode::rename: return rename(batch, picks);
    }
  }

  Demand demand(Demand later) override {
    if (mode_ != CutMode::select || std::ranges::any_of(items_, &Item::is_pattern))
      return {.records = later.records};
    later.fields.emplace();
    for (const Item& item : items_) item.add_to(later);
    return later;
  }

  std::unique_ptr<Source> finish() override {
    for (const Item& item : items_) item.check_seen();
    return nullptr;
  }

  bool save(State& state, Turn& /*turn*/) override {
    census_.save(state);
    return true;
  }

  void restore(const State& state) override {
    const Batch header = census_.restore(state);
    for (const Item& item : items_) item.recall(header);
  }

 private:
  [[noreturn]] static void refuse_clash(const std::string& name) {
    fail_usage("two fields would be named {}; rename or drop one of them", in_quotes(name));
  }

  void select(Batch& batch, std::vector<Pick> picks) const {
    // `fcut id '*'` moves id to the front: a field that is picked again keeps its first place.
    std::unordered_map<std::string, std::vector<uint32_t>> taken;
    std::erase_if(picks, [&](const Pick& pick) {
      const auto [earlier, is_new] = taken.try_emplace(pick.column.name, pick.positions);
      if (!is_new && earlier->second != pick.positions) refuse_clash(pick.column.name);
      return !is_new;
    });

    // A record that lacked a field still lacks it.
    const auto is_absent = [](const Pick& pick) { return pick.positions.empty(); };
    if (!batch.shapes.vary() && std::ranges::any_of(picks, is_absent)) {
      std::vector<uint32_t> all(batch.columns.size());
      std::iota(all.begin(), all.end(), 0);
      batch.shapes = {};
      batch.shapes.of_row.assign(batch.row_count, batch.shapes.add(all));
    }
    std::vector<std::vector<uint32_t>> made_from(batch.columns.size());
    for (uint32_t i = 0; i < picks.size(); ++i) {
      for (const uint32_t position : picks[i].positions) made_from[position].push_back(i);
    }
    std::vector<uint32_t> result;
    bool alike = true;
    batch.shapes.change_each([&](std::vector<uint32_t>& list) {
      result.clear();
      for (const uint32_t position : list) {
        for (const uint32_t pick : made_from[position]) result.push_back(pick);
      }
      if (!std::ranges::is_sorted(result)) std::ranges::sort(result);
      result.erase(std::unique(result.begin(), result.end()), result.end());
      list.swap(result);
      alike = alike && list.size() == picks.size();
    });
    if (alike) batch.shapes = {};

    batch.columns.clear();
    for (Pick& pick : picks) batch.columns.push_back(std::move(pick.column));
    batch.fields_known = batch.fields_known || std::ranges::none_of(items_, &Item::is_pattern);
  }

  static void exclude(Batch& batch, const std::vector<Pick>& picks) {
    std::unordered_set<uint32_t> dropped;
    for (const Pick& pick : picks) dropped.insert(pick.positions.begin(), pick.positions.end());
    std::vector<uint32_t> kept;
    for (uint32_t position = 0; position < batch.columns.size(); ++position) {
      if (!dropped.contains(position)) kept.push_back(position);
    }
    if (kept.empty() && batch.fields_known) fail_usage("that drops every field");
    batch.keep_columns(kept);
  }

  static void rename(Batch& batch, const std::vector<Pick>& picks) {
    for (const Pick& pick : picks) {
      for (const uint32_t position : pick.positions) batch.columns[position].name = pick.column.name;
    }
    if (const std::optional<std::string> clash = batch.merge_namesakes()) refuse_clash(*clash);
  }

  // Where records spell a name in several ways, each gives up only the spelling that is read for it.
  void cut_by_shape(Batch& batch, const std::vector<Pick>& picks) const {
    const auto first_new = static_cast<uint32_t>(batch.columns.size());
    std::set<uint32_t> kept;
    batch.shapes.change_each([&](std::vector<uint32_t>& list) {
      const std::vector<uint32_t> before = list;
      for (uint32_t i = 0; i < picks.size(); ++i) {
        const auto found = std::ranges::find_first_of(picks[i].positions, before);
        if (found != picks[i].positions.end()) std::ranges::replace(list, *found, first_new + i);
      }
      if (mode_ == CutMode::exclude)
        std::erase_if(list, [&](uint32_t position) { return position >= first_new; });
      kept.insert(list.begin(), list.end());
    });
    for (const Pick& pick : picks) {
      for (const uint32_t position : pick.positions) blank_where_absent(batch, position);
      batch.columns.push_back(pick.column);
    }

    batch.keep_columns(std::vector(kept.begin(), kept.end()));
    if (const std::optional<std::string> clash = batch.merge_namesakes()) refuse_clash(*clash);
  }

  static void blank_where_absent(Batch& batch, uint32_t position) {
    ColumnBuilder column(batch.row_count);
    Arena arena;
    for (const uint32_t row : batch.rows) {
      const bool present = std::ranges::count(batch.shapes.list_of(row), position) > 0;
      column.set(row, present ? batch.columns[position].cells.value(row, arena) : Value::null());
    }
    batch.columns[position].cells = column.finish(batch);
  }

  std::vector<Item> items_;
  CutMode mode_;
  Census census_;
};

}  // namespace

std::unique_ptr<Filter> make_cut(const std::vector<std::string>& items, CutMode mode) {
  return std::make_unique<Cut>(items, mode);
}

}  // namespace filter
