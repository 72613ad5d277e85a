#include "libfilter/api/handover.hpp"

#include <csignal>

#include "libfilter/driver/run.hpp"

namespace filter {

Handover::~Handover() {
  close();
  if (run_.valid()) run_.wait();
}

void Handover::start(Stages stages, size_t threads) {
  run_ = std::async(std::launch::async, [this, given = std::move(stages), threads]() mutable {
    const std::unique_ptr<Handover, void (*)(Handover*)> on_exit(this, [](Handover* self) { self->close(); });
    // A reader that closes must not kill the user's program. The run's other threads inherit this.
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
    // Files and locks are let go of as soon as the run ends.
    const Stages own = std::move(given);
    run(own, {.threads = threads});
  });
}

bool Handover::put(Maker maker) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return closed_ || !slot_; });
  if (closed_) return false;
  slot_ = std::move(maker);
  changed_.notify_all();
  return true;
}

Handover::Maker Handover::take() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return closed_ || slot_; });
  changed_.notify_all();
  return std::exchange(slot_, nullptr);
}

void Handover::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

void Handover::finish() const { run_.get(); }

}  // namespace filter
