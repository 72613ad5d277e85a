#include "tools/jobs/forget_mark.hpp"

#include "libfilter/formats/partial_file.hpp"
#include "libfilter/formats/sql/mark_table.hpp"
#include "libfilter/formats/sqlite/sqlite.hpp"
#include "tools/services/postgres/postgres.hpp"

namespace filter {

void forget_mark(const Receipt& receipt) {
  switch (receipt.kind) {
    case Receipt::Kind::mirror: return;
    case Receipt::Kind::file: return PartialFile::forget(receipt);
    case Receipt::Kind::sqlite: return MarkRow::forget(*open_sqlite_database(receipt.place), receipt.key);
    case Receipt::Kind::postgres: return MarkRow::forget(*open_postgres_database(receipt.place), receipt.key);
  }
}

}  // namespace filter
