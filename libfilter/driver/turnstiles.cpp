#include "libfilter/driver/turnstiles.hpp"

#include <algorithm>

#include "libfilter/io/descriptor.hpp"

namespace filter {

bool Turnstiles::Stile::admits(Ticket ticket, size_t wanted) const {
  auto entry = steps.begin();
  for (Ticket earlier = next; earlier < ticket; ++earlier, ++entry) {
    if (entry == steps.end() || entry->first != earlier || entry->second < wanted) return false;
  }
  return true;
}

void Turnstiles::wait(size_t stile, Ticket ticket, size_t steps) {
  std::unique_lock lock(mutex_);
  Stile& here = stiles_[stile];
  here.moved.wait(lock, [&] { return here.admits(ticket, steps) || ticket > last_; });
  if (ticket > last_) throw Cancelled();
}

void Turnstiles::advance(size_t stile, Ticket ticket, size_t steps) {
  std::unique_lock lock(mutex_);
  Stile& here = stiles_[stile];
  if (ticket < here.next) return;
  here.steps[ticket] = steps;
  for (auto first = here.steps.begin();
       first != here.steps.end() && first->first == here.next && first->second == all_steps; ++here.next)
    first = here.steps.erase(first);
  lock.unlock();
  here.moved.notify_all();
}

void Turnstiles::cancel_after(Ticket ticket) {
  const std::lock_guard lock(mutex_);
  last_ = std::min(last_, ticket);
  for (Stile& stile : stiles_) stile.moved.notify_all();
}

bool Turnstiles::is_cancelled(Ticket ticket) {
  const std::lock_guard lock(mutex_);
  return ticket > last_;
}

}  // namespace filter
