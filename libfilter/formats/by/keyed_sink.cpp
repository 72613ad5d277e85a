#include "libfilter/formats/by/keyed_sink.hpp"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <unordered_set>

#include "libfilter/base/unicode.hpp"
#include "libfilter/formats/by/journal.hpp"
#include "libfilter/formats/by/path_template.hpp"
#include "libfilter/formats/by/strands.hpp"
#include "libfilter/formats/seen_fields.hpp"
#include "libfilter/ops/key_table.hpp"

namespace filter {
namespace {

constexpr size_t most_files = 100'000;
constexpr std::string_view days_state = "days among keys";

// What the three stages share. Files and strands go by the numbers of their keys.
struct Files {
  std::shared_ptr<Document> document;
  std::string head;  // the same for every file
  std::deque<std::string> paths;
  std::vector<uint64_t> records;
  Strands bodies;
  OutputSet outputs;

  // In a job.
  std::unique_ptr<PartialFile> journal;
  std::vector<std::string> targets;  // of the files that have been staged

  void add(const Addition& addition) {
    if (addition.file >= records.size()) records.resize(addition.file + 1);
    records[addition.file] += addition.records;
    bodies.append(addition.file, addition.text);
  }
};

// Yields no records: it is a source so that the driver writes the files on all cores.
class FileWriter final : public Source {
 public:
  explicit FileWriter(std::shared_ptr<Files> files) : files_(std::move(files)) {}

  Task next() override {
    while (next_ < files_->records.size() && files_->records[next_] == 0) ++next_;
    if (next_ == files_->records.size()) return {};
    return [this, number = next_++](Batch& /*batch*/, Turn& /*turn*/) { write(number); };
  }

 private:
  void write(size_t number) const {
    const Document& document = *files_->document;
    Output& output = files_->outputs.open(files_->paths[number]);
    Bytes text;
    text.append(files_->head);
    files_->bodies.read(number, [&](std::string_view piece) {
      if (text.size() >= 400 << 10)
        output.write(document.pack(std::exchange(text, Bytes(1000 << 10))).view());
      text.append(piece);
    });
    document.end(files_->records[number], text);
    output.write(document.pack(std::move(text)).view());
    if (!files_->journal) return output.park();
    output.hand_over(files_->journal->staged_name(number));
    if (!output.target().empty()) files_->targets[number] = std::filesystem::absolute(output.target());
  }

  std::shared_ptr<Files> files_;
  size_t next_ = 0;
};

// Encodes each key's records, and holds the text back.
class KeySorter final : public Filter {
 public:
  KeySorter(PathTemplate path, const std::vector<Field>& keys, std::shared_ptr<Files> files)
      : keys_(keys), template_(std::move(path)), files_(std::move(files)) {}

  void start() override {
    const std::string_view state = files_->journal ? files_->journal->state().value_or("") : "";
    if (state.empty()) return;
    WireReader wire(state);
    files_->head = files_->document->restore(wire).view();
    begun_ = true;
    replay_additions(*files_->journal, [&](const Addition& addition) {
      if (!addition.path.empty()) {
        Arena arena;
        const Key key = Key::of(arena.copy(addition.key));
        uint32_t number = 0;
        table_.insert({&key, 1}, {&number, 1});
        add_file(std::string(addition.path), {});
      }
      if (addition.file >= files_->paths.size()) fail_damaged();
      files_->add(addition);
    });
  }

  void process(Batch& batch, Turn& turn) override {
    Arena arena;
    const std::vector<Cells> columns = keys_.find(batch);
    Days days;
    const std::span<const Key> keys = make_keys(columns, batch.rows, arena, days);
    std::vector<Share> shares;
    std::vector<uint32_t> share_of(keys.size());
    uint64_t days_admitted = 0;
    turn.in_order([&] {
      keys_.days().admit(days, batch);
      days_admitted = keys_.days().state();
      admit(batch);
      table_.insert(keys, share_of);
      shares = divide(batch, columns, keys, share_of);
    });

    std::vector<uint32_t> rows(keys.size());
    size_t start = 0;
    for (Share& share : shares) start += std::exchange(share.rows_end, start);
    for (size_t i = 0; i < rows.size(); ++i) rows[shares[share_of[i]].rows_end++] = batch.rows[i];

    std::vector<uint32_t> selection = batch.rows;
    Bytes text(1 << 21);
    start = 0;
    for (Share& share : shares) {
      share.records =
          encode(batch, std::span(rows).subspan(start, share.rows_end - start), !share.path.empty(), text);
      share.text_end = text.size();
      start = share.rows_end;
    }
    // The rows go on without their cells, to be counted.
    Batch counted;
    counted.row_count = batch.row_count;
    counted.rows = std::move(selection);
    counted.rejects = std::move(batch.rejects);
    std::ranges::sort(counted.rejects, {}, &Reject::row);
    batch = std::move(counted);

    std::vector<Addition> additions;
    start = 0;
    for (const Share& share : shares) {
      additions.push_back({share.file, share.records, text.view().substr(start, share.text_end - start),
                           share.key, share.path});
      start = share.text_end;
    }
    turn.wait();
    days_added_ = days_admitted;
    for (const Addition& addition : additions) files_->add(addition);
    if (files_->journal && !additions.empty()) note_additions(*files_->journal, additions);
  }

  bool save(State& state, Turn& /*turn*/) override {
    save_seen(keys_.fields(), state);
    state.put(days_state, std::to_string(days_added_));
    return true;
  }

  void restore(const State& state) override {
    restore_seen(keys_.fields(), state);
    if (const auto days = state.find(days_state)) days_added_ = std::stoull(std::string(*days));
    keys_.days().restore(days_added_);
  }

  std::unique_ptr<Source> finish() override {
    keys_.check_seen();
    taken_ = {};
    files_->targets.resize(files_->records.size());
    return std::make_unique<FileWriter>(files_);
  }

 private:
  // The part of a batch that goes into one file.
  struct Share {
    uint32_t file;
    // Only in the file's first share.
    std::string key = {};
    std::string_view path = {};

    size_t rows_end = 0;
    size_t text_end = 0;
    size_t records = 0;
  };

  void admit(Batch& batch) {
    files_->document->admit(batch);
    if (std::exchange(begun_, true)) return;
    Bytes head;
    files_->document->begin(head);
    files_->head = head.view();
  }

  // Turns each row's `numbers` from its file's into its share's. Leaves the count of its rows in rows_end.
  std::vector<Share> divide(const Batch& batch, std::span<const Cells> columns, std::span<const Key> keys,
                            std::span<uint32_t> numbers) {
    std::vector<Share> shares;
    for (size_t i = 0; i < numbers.size(); ++i) {
      const uint32_t file = numbers[i];
      const bool first = file == latest_share_.size();
      if (first) add_file(template_.fill(columns, batch.rows[i]), batch.origin.place(batch.rows[i]));
      uint32_t& share = latest_share_[file];
      if (share >= shares.size() || shares[share].file != file) {
        share = static_cast<uint32_t>(shares.size());
        shares.push_back(first ? Share{file, std::string(keys[i].bytes()), files_->paths.back()}
                               : Share{file});
      }
      ++shares[share].rows_end;
      numbers[i] = share;
    }
    return shares;
  }

  void add_file(std::string path, const Place& place) {
    if (files_->paths.size() == most_files) {
      throw Error(
          ErrorClass::system,
          fmt::format("--by would make over {} files, which is the limit; give a coarser key", most_files),
          place);
    }
    const std::string& kept = files_->paths.emplace_back(std::move(path));
    if (!taken_.insert(kept).second) {
      throw Error(ErrorClass::system,
                  fmt::format("two keys would share the file {}; put a / or _ between the keys in its name",
                              in_quotes(kept)),
                  place);
    }
    latest_share_.push_back(0);
  }

  // Returns how many of the rows were written.
  size_t encode(Batch& batch, std::span<const uint32_t> rows, bool first, Bytes& out) const {
    const size_t rejected = batch.rejects.size();
    if (batch.fields_known) {
      batch.rows.assign(rows.begin(), rows.end());
      files_->document->encode(batch, first, out);
    } else {
      // An encoder may drop the columns that its rows lack, and other files still need them.
      Batch own = gather(batch, rows).batch;
      files_->document->encode(own, first, out);
      for (Reject& reject : own.rejects) {
        reject.row = rows[reject.row];
        batch.rejects.push_back(std::move(reject));
      }
    }
    return rows.size() - (batch.rejects.size() - rejected);
  }

  KeyFields keys_;
  PathTemplate template_;
  std::shared_ptr<Files> files_;
  KeyTable table_;
  std::unordered_set<std::string_view> taken_;
  std::vector<uint32_t> latest_share_;  // of each file; stale unless that share says so
  bool begun_ = false;
  uint64_t days_added_ = 0;  // the state of the day check, which itself may be ahead of a mark
};

class Renamer final : public Sink {
 public:
  Renamer(std::string stand_in, std::shared_ptr<Files> files)
      : stand_in_(std::move(stand_in)), files_(std::move(files)) {}

  void write(Batch& /*batch*/, Turn& /*turn*/) override {}
  void commit() override { files_->outputs.commit(); }

  std::optional<Recovery> recover(const std::string& key) override {
    std::error_code ignored;
    std::filesystem::create_directories(std::filesystem::path(stand_in_).parent_path(), ignored);
    files_->journal =
        std::make_unique<PartialFile>(stand_in_, key, files_->document->settings(), PartialFile::Use::notes);
    return files_->journal->recovery();
  }

  void commit_with(const std::string& mark, bool last) override {
    if (last) return files_->journal->publish_staged(mark, std::move(files_->targets));
    WireWriter state;
    if (files_->journal->size() > 0) files_->document->save(state);
    files_->journal->save(mark, state.bytes());
  }

 private:
  std::string stand_in_;
  std::shared_ptr<Files> files_;
};

}  // namespace

Stages make_keyed_sink(const std::string& path, const std::vector<Field>& keys,
                       std::shared_ptr<Document> document) {
  const auto files = std::make_shared<Files>();
  files->document = std::move(document);
  const PathTemplate paths(path, keys);
  Stages stages = std::make_unique<KeySorter>(paths, keys, files);
  stages.append(std::make_unique<Renamer>(paths.stand_in(), files));
  return stages;
}

}  // namespace filter
