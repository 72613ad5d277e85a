#include "libfilter/driver/turnstiles.hpp"

#include <algorithm>

#include "libfilter/io/descriptor.hpp"

namespace filter {

void Turnstiles::wait(size_t stile, Ticket ticket) {
  std::unique_lock lock(mutex_);
  Stile& here = stiles_[stile];
  here.moved.wait(lock, [&] { return here.next >= ticket || ticket > last_; });
  if (ticket > last_) throw Cancelled();
}

void Turnstiles::pass(size_t stile, Ticket ticket) {
  std::unique_lock lock(mutex_);
  Stile& here = stiles_[stile];
  if (ticket > here.next) here.early.insert(ticket);
  if (ticket != here.next) return;
  ++here.next;
  while (here.early.erase(here.next) > 0) ++here.next;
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
