#include "tools/jobs/store/receipts.hpp"

#include <algorithm>
#include <array>

#include "libfilter/base/error.hpp"
#include "libfilter/base/unicode.hpp"
#include "tools/jobs/forget_mark.hpp"
#include "tools/jobs/store/passwords.hpp"

namespace filter::repo {
namespace {

constexpr std::array<std::string_view, 4> kind_names = {"mirror", "file", "sqlite", "postgres"};

std::string stored_place(const Receipt& receipt) {
  return receipt.kind == Receipt::Kind::postgres ? without_passwords(receipt.place) : receipt.place;
}

}  // namespace

bool are_stored_alike(const Receipt& one, const Receipt& other) {
  return one.kind == other.kind && one.key == other.key && stored_place(one) == stored_place(other);
}

Receipts load_receipts(Session& session, int64_t instance) {
  Receipts receipts;
  for (const Row& row :
       session.run("SELECT visit, kind, place, mark FROM sluice_receipts WHERE instance = $1", instance)) {
    const auto* const kind = std::ranges::find(kind_names, row.text(1));
    if (kind == kind_names.end())
      fail(ErrorClass::system, "the job repository has the unknown kind of sink {}", in_quotes(row.text(1)));
    receipts[row.text(0)].push_back(
        {static_cast<Receipt::Kind>(kind - kind_names.begin()), row.text(2), row.text(3)});
  }
  return receipts;
}

void save_receipts(Session& session, int64_t instance, const std::string& visit,
                   const std::vector<Receipt>& receipts) {
  session.run("DELETE FROM sluice_receipts WHERE instance = $1 AND visit = $2", instance, visit);
  for (const Receipt& receipt : receipts) {
    session.run("INSERT INTO sluice_receipts VALUES ($1, $2, $3, $4, $5)", instance, visit,
                kind_names.at(static_cast<size_t>(receipt.kind)), Blob{stored_place(receipt)},
                Blob{receipt.key});
  }
}

std::vector<Receipt> redeem(const std::vector<Receipt>& receipts) {
  std::vector<Receipt> left;
  for (const Receipt& receipt : receipts) {
    try {
      forget_mark(receipt);
    } catch (const std::exception&) {
      note(printable(stored_place(receipt)),
           fmt::format("a restart mark is left here, and fjob purge will try again: {}",
                       without_passwords(current_error().what())));
      left.push_back(receipt);
    }
  }
  return left;
}

}  // namespace filter::repo
