#include "tools/services/remote/exchange.hpp"

#include <algorithm>

#include "libfilter/base/random.hpp"

namespace filter::remote {
namespace {

using namespace std::chrono_literals;

// Workers that may take one request and never answer. Some stop for reasons of their own.
constexpr size_t most_attempts = 8;

constexpr auto outage_pause = 250ms;

}  // namespace

Exchange::Exchange(queue::Broker& broker, const Alarm& cancel, const std::optional<std::string>& reply_queue,
                   std::chrono::seconds timeout)
    : broker_(broker),
      cancel_(cancel),
      timeout_(timeout),
      pulse_(std::min<std::chrono::milliseconds>(timeout_ / 12, 5s)),
      run_(random_number()),
      replies_(broker.open_replies(reply_queue)),
      address_(replies_->address()) {
  listener_ = std::thread([this] {
    try {
      listen();
    } catch (const Cancelled&) {
      return;
    } catch (const std::exception&) {
      give_up(current_error());
    }
  });
}

void Exchange::give_up(const Error& why) {
  const std::lock_guard lock(mutex_);
  if (!failure_) failure_ = why;
  // Those that are sending stop too.
  cancel_.raise();
  changed_.notify_all();
}

void Exchange::cancel() {
  give_up(Error(ErrorClass::transient, "the run was stopped"));
  close();
}

void Exchange::close() {
  std::call_once(closed_, [this] {
    cancel_.raise();
    listener_.join();
    replies_.reset();
  });
}

Request Exchange::request(uint64_t number, std::string_view records, const ChunkTerms& terms) const {
  return {run_, number, address_.name, static_cast<uint32_t>(address_.most_bytes), pulse_, terms, records};
}

size_t Exchange::overhead(const ChunkTerms& terms) {
  const std::lock_guard lock(mutex_);
  return request(0, {}, terms).encode().size();
}

std::optional<std::string> Exchange::ask(std::string_view records, const ChunkTerms& terms,
                                         std::chrono::milliseconds delay) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, delay, [&] { return failure_.has_value(); });
  if (questions_.empty()) heard_ = Clock::now();
  const uint64_t number = ++asked_;
  Question& question = questions_[number];
  while (!question.answer && question.attempts.size() <= most_attempts) {
    if (failure_) throw Error(*failure_);
    if (question.epoch == address_.epoch) {
      changed_.wait(lock);
      continue;
    }
    // Those that had it before an outage did not die of it.
    if (question.epoch) question = {};
    question.epoch = address_.epoch;
    question.is_sent = false;
    const Request message = request(number, records, terms);
    lock.unlock();
    const bool is_sent = send(message);
    lock.lock();
    if (!is_sent) question.epoch.reset();
    question.is_sent = is_sent;
    question.heard = Clock::now();
  }
  return std::move(questions_.extract(number).mapped().answer);
}

// Returns false, after a pause, if it is to be tried again.
bool Exchange::send(const Request& request) {
  try {
    if (!broker_.send(broker_.name(), request.encode())) broker_.fail_missing();
    const std::lock_guard lock(mutex_);
    outage_.reset();
    return true;
  } catch (const Error& error) {
    if (error.kind != ErrorClass::transient) throw;
    std::unique_lock lock(mutex_);
    outage_ = error;
    changed_.wait_for(lock, outage_pause);
  } catch (const Cancelled&) {
    // Either the reason follows, or the process is about to end.
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return failure_.has_value(); });
  }
  return false;
}

void Exchange::listen() {
  while (true) {
    try {
      const std::vector<std::string> messages =
          replies_->receive(std::chrono::ceil<std::chrono::seconds>(pulse_));
      {
        const std::lock_guard lock(mutex_);
        if (address_.epoch != replies_->address().epoch) changed_.notify_all();
        address_ = replies_->address();
        for (const std::string& message : messages) take(message);
      }
      find_lost();
      queue::pause_for(0s, cancel_);
    } catch (const Error& error) {
      if (error.kind != ErrorClass::transient) throw;
      queue::pause_for(outage_pause, cancel_);
      const std::lock_guard lock(mutex_);
      outage_ = error;
    }
    check_silence();
  }
}

// What is damaged is as good as lost. What is for another run, or has been answered, is dropped.
void Exchange::take(std::string_view message) {
  Reply reply;
  try {
    reply = Reply::decode(message);
  } catch (const Error&) {
    return;
  }
  if (reply.run != run_) return;
  heard_ = Clock::now();
  has_heard_ = true;
  outage_.reset();
  const auto found = questions_.find(reply.number);
  if (found == questions_.end() || found->second.answer) return;
  Question& question = found->second;
  question.heard = heard_;
  std::map<uint32_t, std::string>& parts = question.attempts[reply.attempt];
  if (reply.kind == Reply::Kind::part && parts.emplace(reply.part, reply.bytes).second) {
    question.bytes += reply.bytes.size();
    if (question.bytes > 2 * most_unpacked_bytes)
      fail(ErrorClass::system, "the replies to one chunk are too large; give a smaller --chunk");
    if (parts.size() == reply.parts) {
      question.answer.emplace();
      for (const auto& [position, bytes] : parts) *question.answer += bytes;
    }
  }
  if (question.answer || question.attempts.size() > most_attempts) changed_.notify_all();
}

void Exchange::find_lost() {
  const auto now = Clock::now();
  if (now < next_search_) return;
  next_search_ = now + pulse_;
  const auto is_silent = [&](const auto& entry) {
    return entry.second.is_sent && entry.second.heard + timeout_ / 3 < now;
  };
  std::unique_lock lock(mutex_);
  if (std::ranges::none_of(questions_, is_silent)) return;
  lock.unlock();
  const bool has_backlog = replies_->has_backlog();
  lock.lock();
  if (has_backlog && !(has_heard_ && heard_ + timeout_ / 2 < now)) return;
  for (auto& entry : questions_) {
    if (is_silent(entry)) entry.second.epoch.reset();
  }
  changed_.notify_all();
}

void Exchange::check_silence() {
  const std::lock_guard lock(mutex_);
  if (questions_.empty() || Clock::now() < heard_ + timeout_) return;
  const auto seconds = timeout_.count() / 1000;
  if (outage_) fail(ErrorClass::transient, "{}; gave up after {} s", outage_->what(), seconds);
  fail(ErrorClass::transient,
       "no worker has answered on the queue {} for {} s; start fworker there, or give a "
       "longer --timeout",
       broker_.describe(), seconds);
}

}  // namespace filter::remote
