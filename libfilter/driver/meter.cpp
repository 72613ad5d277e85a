#include "libfilter/driver/meter.hpp"

#include <algorithm>
#include <ctime>

namespace filter {
namespace {

double seconds_on(clockid_t clock) {
  timespec now = {};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

thread_local Meter::Charge* innermost = nullptr;
thread_local double wall_settled = 0;
thread_local double processor_settled = 0;

}  // namespace

Meter::Charge::Charge(Meter* meter, size_t seat, Doing doing) : meter_(meter), seat_(seat), doing_(doing) {
  if (meter_ == nullptr) return;
  outer_ = std::exchange(innermost, this);
  if (outer_ != nullptr) {
    outer_->settle();
  } else {
    wall_settled = seconds_on(CLOCK_MONOTONIC);
    processor_settled = seconds_on(CLOCK_THREAD_CPUTIME_ID);
  }
}

Meter::Charge::~Charge() {
  if (meter_ == nullptr) return;
  settle();
  innermost = outer_;
}

void Meter::Charge::settle() {
  const double wall = seconds_on(CLOCK_MONOTONIC) - wall_settled;
  const double processor = seconds_on(CLOCK_THREAD_CPUTIME_ID) - processor_settled;
  wall_settled += wall;
  processor_settled += processor;
  if (doing_ == Doing::nothing) return;
  const std::lock_guard lock(meter_->mutex_);
  Tally& tally = meter_->tallies_[std::max<size_t>(seat_, 1) - 1];
  const double busy = doing_ == Doing::work ? wall : std::min(wall, processor);
  tally.busy += busy;
  tally.waiting += wall - busy;
}

void Meter::moved(size_t from, size_t to, size_t records) {
  const std::lock_guard lock(mutex_);
  if (from > 0) tallies_[from - 1].out += records;
  if (to > 0) tallies_[to - 1].in += records;
  if (!trace_) return;
  const std::string what = fmt::format("{} record{}", records, records == 1 ? "" : "s");
  if (from == 0) {
    print_message(fmt::format("trace: {} reads {} from its pipe", tools_[to - 1], what));
  } else if (to == 0) {
    print_message(fmt::format("trace: {} writes {} to its pipe", tools_[from - 1], what));
  } else if (from <= active_) {
    print_message(fmt::format("trace: {} pulls {} from {}", tools_[to - 1], what, tools_[from - 1]));
  } else {
    print_message(fmt::format("trace: {} pushes {} into {}", tools_[from - 1], what, tools_[to - 1]));
  }
}

void Meter::committed(size_t seat) const {
  if (trace_)
    print_message(fmt::format("trace: {} {}", tools_.back(), seat == 0 ? "closes its pipe" : "commits"));
}

}  // namespace filter
