#pragma once

// The marks that an instance has left in its sinks.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "libfilter/stream/mark.hpp"
#include "tools/jobs/store/session.hpp"

namespace filter::repo {

// By visit.
using Receipts = std::map<std::string, std::vector<Receipt>>;

// Passwords are not stored.
bool are_stored_alike(const Receipt& one, const Receipt& other);

Receipts load_receipts(Session& session, int64_t instance);
// Replaces those of the visit.
void save_receipts(Session& session, int64_t instance, const std::string& visit,
                   const std::vector<Receipt>& receipts);

// Deletes the marks. Returns the receipts for which that failed, after a note on each.
std::vector<Receipt> redeem(const std::vector<Receipt>& receipts);

}  // namespace filter::repo
