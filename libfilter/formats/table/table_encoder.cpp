#include "libfilter/formats/table/layout.hpp"
#include "libfilter/formats/table/table.hpp"

namespace filter {
namespace {

class TableEncoder final : public Encoder {
 public:
  explicit TableEncoder(EncoderOptions options) : options_(std::move(options)) {}

  bool has_columns() const override { return true; }
  bool measures() const override { return true; }

  void measure(const Batch& batch) override {
    Arena arena;
    for (const uint32_t position : batch.used_columns()) {
      const auto& [name, cells] = batch.columns[position];
      const size_t column = layout_.column(name);
      for (const uint32_t row : batch.rows)
        layout_.measure(column, TableCell(cells.value(row, arena), arena));
    }
  }

  void begin(std::span<const std::string> fields, Bytes& out) override {
    layout_.fit(SIZE_MAX);
    if (!options_.header || fields.empty()) return;
    out.append(layout_.header(false));
    out.append('\n');
  }

  void encode(Batch& batch, bool /*first*/, Bytes& out) const override {
    Arena arena;
    std::vector<TableCell> cells(batch.columns.size());
    for (const uint32_t row : batch.rows) {
      for (size_t i = 0; i < cells.size(); ++i)
        cells[i] = TableCell(batch.columns[i].cells.value(row, arena), arena);
      out.append(layout_.row(cells));
      out.append('\n');
    }
  }

 private:
  EncoderOptions options_;
  TableLayout layout_;
};

}  // namespace

std::unique_ptr<Encoder> make_table_encoder(const EncoderOptions& options) {
  return std::make_unique<TableEncoder>(options);
}

}  // namespace filter
