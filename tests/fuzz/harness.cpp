#include "tests/fuzz/harness.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "libfilter/base/unicode.hpp"
#include "libfilter/driver/pass.hpp"
#include "libfilter/driver/skips.hpp"
#include "libfilter/formats/csv/csv_encoder.hpp"
#include "libfilter/formats/json/json_encoder.hpp"
#include "libfilter/formats/md/md_encoder.hpp"
#include "libfilter/formats/table/table.hpp"
#include "libfilter/formats/xml/xml_encoder.hpp"
#include "libfilter/record/json_tokens.hpp"
#include "libfilter/record/reading.hpp"
#include "libfilter/stream/frame.hpp"

namespace filter {
namespace {

class CallingSink final : public Sink {
 public:
  explicit CallingSink(std::function<void(Batch&)> take) : take_(std::move(take)) {}

  void write(Batch& batch, Turn& /*turn*/) override { take_(batch); }
  void commit() override {}

 private:
  std::function<void(Batch&)> take_;
};

std::string encoded(Batch batch, Encoder& encoder) {
  Bytes out;
  if (batch.is_vacant()) return "";
  const std::vector<std::string> fields = batch.names();
  if (encoder.has_columns()) batch.conform(fields);
  if (encoder.measures()) encoder.measure(batch);
  encoder.begin(fields, out);
  encoder.encode(batch, true, out);
  encoder.end(batch.rows.empty(), out);
  return std::string(out.view());
}

Batch through_a_frame(const Batch& batch) {
  const OutgoingFrame frame = make_batch_frame(batch);
  return decode_frame({.header = load<FrameHeader>(frame.head.data()),
                       .description = frame.head.substr(sizeof(FrameHeader)),
                       .buffers = {frame.owner}});
}

}  // namespace

void require(bool holds, const char* claim) {
  // Not an Error, so nothing catches it.
  if (!holds) throw std::logic_error(fmt::format("it is not true that {}", claim));
}

bool succeeds(const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const Error& error) {
    // The driver makes an Error of any exception, and only the text tells those of the standard library.
    for (const char* start : {"basic_string", "vector", "array::", "map::", "bad ", "std::", "out of memory"})
      require(error.kind != ErrorClass::system || !error.describe().starts_with(start), error.what());
    return false;
  }
}

Switches::Switches(std::string_view& input) : line_(input.substr(0, input.find('\n'))) {
  input.remove_prefix(std::min(line_.size() + 1, input.size()));
}

std::string file_with(std::string_view content) {
  static const Descriptor file(memfd_create("fuzz", MFD_CLOEXEC));
  require(ftruncate(file.get(), 0) == 0 &&
              pwrite(file.get(), content.data(), content.size(), 0) == std::ssize(content),
          "a file can be made in memory");
  return fmt::format("/proc/self/fd/{}", file.get());
}

Block block_with(std::string_view text) {
  const BufferPtr buffer = Buffer::allocate(text.size());
  char* const end = copy(buffer->data(), text);
  for (size_t i = 0; i < padding; ++i) end[i] = "\",\n\\]"[i % 5];
  return {.buffer = buffer, .text = {buffer->data(), text.size()}, .parts = {}};
}

// As run() does, but that starts a thread for each pass, which would take most of the time.
void drain(const Stages& stages, const std::function<void(Batch&)>& take) {
  const auto skips = std::make_shared<Skips>(std::set{ErrorClass::parse, ErrorClass::eval});
  stages.for_each([&](Stage& stage) {
    stage.skips = skips;
    stage.start();
  });
  // The driver would turn a finding's exception into an Error, so `take` is called outside it.
  std::vector<Batch> batches;
  CallingSink sink([&](Batch& batch) { batches.push_back(batch); });
  const RunOptions options = {.threads = 1, .routes = {"marks are kept"}};
  std::span<const std::unique_ptr<Filter>> rest = stages.filters;
  const auto empty = [&](Source& source) {
    Pass(source, rest, sink, [](Batch& /*batch*/) {}, options).run();
  };
  succeeds([&] {
    empty(*stages.source);
    while (!rest.empty()) {
      const std::unique_ptr<Source> held = rest.front()->finish();
      rest = rest.subspan(1);
      if (held) empty(*held);
    }
  });
  for (Batch& batch : batches) take(batch);
}

std::string as_csv(const Batch& batch) { return encoded(batch, *make_csv_encoder({}, ',')); }
std::string as_json_lines(const Batch& batch) { return encoded(batch, *make_json_encoder({}, false)); }

void use_cells(const Batch& batch) {
  Arena arena;
  std::vector<Value> values(batch.rows.size());
  for (const Column& column : batch.columns) {
    column.cells.numbers(batch.rows, values.data(), arena);
    column.cells.values(batch.rows, values.data(), arena);
    for (const Value value : values) as_moment(value);
  }
  for (const uint32_t row : batch.rows) {
    batch.record_as_object(row, arena);
    batch.origin.place(row);
  }
  for (const auto& encoder :
       {make_csv_encoder({}, ','), make_csv_encoder({.decimal_mark = ',', .crlf = true}, '\t'),
        make_json_encoder({}, true), make_xml_encoder({}), make_md_encoder({}), make_table_encoder({})}) {
    succeeds([&] { encoded(batch, *encoder); });
  }
  through_a_frame(batch);
}

void check_records(const Batch& batch) {
  use_cells(batch);
  const std::string lines = as_json_lines(batch);
  for (const std::string& line : split(lines, '\n'))
    require(line.empty() || is_json(block_with(line).text), "each record is written as valid JSON");
  require(as_json_lines(through_a_frame(batch)) == lines, "a frame keeps the records as they were");
  for (const Reject& reject : batch.baggage.skipped)
    require(is_json(block_with(reject.record).text), "a bad record is saved as valid JSON");
}

}  // namespace filter

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it so.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  filter::fuzz({data, size});
  return 0;
}
