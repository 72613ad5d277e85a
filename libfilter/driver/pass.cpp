#include "libfilter/driver/pass.hpp"

#include <algorithm>

#include "libfilter/driver/meter.hpp"
#include "libfilter/driver/skips.hpp"

namespace filter {
namespace {

// Runs `action`, and puts the stage's name on what it throws.
template <typename Action>
void in_name_of(const Stage& stage, Action action) {
  try {
    action();
  } catch (const std::exception&) {
    Error error = current_error();
    if (error.stage.empty()) error.stage = stage.name;
    throw Error(error);
  }
}

}  // namespace

// Each stage has a turnstile, and each section in order is a step through it.
class Pass::StageTurn final : public Turn {
 public:
  // `last` says that no more batches of this ticket will come to this stage.
  StageTurn(Pass& pass, size_t position, Ticket ticket, bool last)
      : pass_(pass), position_(position), ticket_(ticket), last_(last) {}

  void wait() override { wait_for(Turnstiles::all_steps); }

  void in_order(const std::function<void()>& section) override {
    wait_for(++sections_);
    section();
    if (last_) pass_.turnstiles_.advance(position_, ticket_, sections_);
  }

  void emit(Batch& batch) override {
    pass_.forward(position_, batch, ticket_, false);
    batch = {};
  }

  void satisfied() override { pass_.satisfy(position_, ticket_); }
  void note(std::string_view text) override { filter::note(pass_.stage_at(position_).name, text); }

  void leave() const {
    if (last_) pass_.turnstiles_.advance(position_, ticket_, Turnstiles::all_steps);
  }

 private:
  void wait_for(size_t steps) const {
    const Meter::Charge charge(pass_.options_.meter, 0, Meter::Doing::nothing);
    pass_.turnstiles_.wait(position_, ticket_, steps);
  }

  Pass& pass_;
  size_t position_;
  Ticket ticket_;
  bool last_;
  size_t sections_ = 0;
};

Pass::Pass(Source& source, std::span<const std::unique_ptr<Filter>> filters, Sink& sink, Customs customs,
           const RunOptions& options)
    : source_(source),
      filters_(filters),
      sink_(sink),
      customs_(std::move(customs)),
      options_(options),
      turnstiles_(filters.size() + 2) {}

size_t Pass::run() {
  vacancies_ = options_.threads - 1;
  work();
  {
    const std::lock_guard lock(source_mutex_);
    exhausted_ = true;
  }
  for (std::thread& helper : helpers_) helper.join();
  const std::lock_guard lock(outcome_mutex_);
  if (error_) throw Error(*error_);
  return satisfied_;
}

bool Pass::abandon() { return satisfy(sink_position(), -1); }

Progress Pass::progress() const {
  Progress progress = source_.progress();
  progress.records = records_;
  return progress;
}

Stage& Pass::stage_at(size_t position) const {
  if (position == 0) return source_;
  return position == sink_position() ? static_cast<Stage&>(sink_) : *filters_[position - 1];
}

void Pass::work() {
  Ticket ticket = 0;
  try {
    while (true) {
      Source::Task task;
      {
        const std::lock_guard lock(source_mutex_);
        ticket = next_ticket_++;
        if (exhausted_ || turnstiles_.is_cancelled(ticket)) return;
        // A source that has thrown is not asked again.
        exhausted_ = true;
        const Meter::Charge charge(options_.meter, source_.seat, Meter::Doing::transfer);
        in_name_of(source_, [&] { task = source_.next(); });
        if (!task) return;
        exhausted_ = false;
        if (ticket > 0) hire();
      }
      Batch batch;
      call(0, batch, ticket, true, task);
    }
  } catch (const Cancelled&) {
    return;
  } catch (const std::exception&) {
    stop_after(ticket, 0, current_error());
  }
}

// One more thread for each task after the first, so that a small input starts none.
void Pass::hire() {
  if (vacancies_ == 0) return;
  try {
    helpers_.emplace_back([this] { work(); });
    --vacancies_;
  } catch (const std::system_error&) {
    vacancies_ = 0;
  }
}

void Pass::call(size_t position, Batch& batch, Ticket ticket, bool last, const Source::Task& task) {
  StageTurn turn(*this, position, ticket, last);
  const Stage& stage = stage_at(position);
  {
    const bool is_pipe = options_.meter != nullptr && position == sink_position() && stage.seat == 0;
    const Meter::Charge charge(options_.meter, is_pipe ? options_.meter->seats() : stage.seat,
                               is_pipe ? Meter::Doing::transfer : Meter::Doing::work);
    in_name_of(stage, [&] { task(batch, turn); });
  }
  // No batch may follow a mark into a stage before the sink has committed.
  const bool has_mark = batch.baggage.mark != nullptr;
  if (!has_mark) turn.leave();
  if (position < sink_position()) forward(position, batch, ticket, last);
  if (has_mark) turn.leave();
}

// Plumbing between two tools is passed over.
size_t Pass::seat_before(size_t position) const {
  while (position > 0) {
    if (const size_t seat = stage_at(--position).seat; seat > 0) return seat;
  }
  return 0;
}

void Pass::enter_filter(size_t position, Batch& batch, Turn& turn) const {
  Filter& filter = *filters_[position - 1];
  const Stage& previous = stage_at(position - 1);
  if (position == 1 || filter.seat != previous.seat || filter.skips != previous.skips) {
    batch.as_entered = nullptr;
    if (filter.skips) {
      auto entered = std::make_shared<Batch>(batch);
      entered->baggage = {};
      batch.as_entered = std::move(entered);
    }
  }
  if (filter.handles_baggage()) return filter.process(batch, turn);

  Baggage baggage = std::exchange(batch.baggage, {});
  if (!batch.is_vacant()) filter.process(batch, turn);
  if (baggage.mark && !options_.routes.empty()) {
    turn.wait();
    State state(*baggage.mark, options_.routes[filter.seat - 1]);
    if (!filter.save(state, turn)) baggage.mark = nullptr;
  }
  batch.baggage = std::move(baggage);
}

void Pass::enter_sink(Batch& batch, Ticket ticket, Turn& turn) {
  batch.as_entered = nullptr;
  if (options_.routes.empty()) batch.baggage.mark = nullptr;
  if (ticket == 0 || !batch.baggage.empty()) {
    turn.wait();
    customs_(batch);
  }
  sink_.write(batch, turn);
  if (batch.rejects.empty()) return;
  batch.baggage = {};
  if (const std::optional<Error> refused = sort_out_rejects(sink_, batch)) throw Error(*refused);
  turn.wait();
  customs_(batch);
}

void Pass::forward(size_t position, Batch& batch, Ticket ticket, bool last) {
  const std::optional<Error> fatal = sort_out_rejects(stage_at(position), batch);
  if (position == 0) {
    records_ += batch.rows.size();
    live_ = batch.live;
  }
  const size_t next = position + 1;
  if (options_.meter != nullptr && !batch.rows.empty()) {
    const size_t from = seat_before(next);
    const size_t to = stage_at(next).seat;
    if (from != to && (to > 0 || next == sink_position())) options_.meter->moved(from, to, batch.rows.size());
  }

  // After a fatal error the turnstiles stay shut, so that no later batch gets through.
  call(next, batch, ticket, last && !fatal, [&](Batch& /*same*/, Turn& turn) {
    return next == sink_position() ? enter_sink(batch, ticket, turn) : enter_filter(next, batch, turn);
  });

  if (fatal || !last) {
    // Once a later stage has all that it wants, a bad record further on is no concern of anyone.
    const std::lock_guard lock(outcome_mutex_);
    if (last_ticket_ <= ticket && satisfied_ > position) throw Cancelled();
  }
  if (fatal) throw Error(*fatal);
}

// Takes the bad records out of the selection. If they may not be skipped, it ends the batch before the first
// of them, and returns that one's error.
std::optional<Error> Pass::sort_out_rejects(Stage& stage, Batch& batch) {
  std::vector<Reject> rejects = std::exchange(batch.rejects, {});
  if (rejects.empty()) return std::nullopt;
  for (Reject& reject : rejects) {
    reject.error.stage = stage.name;
    reject.skips = stage.skips && stage.skips->is_own() ? stage.skips.get() : nullptr;
  }
  std::optional<Error> fatal;
  const auto first_fatal = std::ranges::find_if(rejects, [&](const Reject& reject) {
    return !stage.skips || !reject.skippable || !stage.skips->covers(reject.error.kind);
  });
  if (first_fatal != rejects.end()) {
    fatal = first_fatal->error;
    batch.rows.erase(std::ranges::lower_bound(batch.rows, first_fatal->row), batch.rows.end());
    rejects.erase(first_fatal, rejects.end());
  }
  // A source's bad records never became rows.
  if (&stage != &source_) {
    std::erase_if(batch.rows,
                  [&](uint32_t row) { return std::ranges::binary_search(rejects, row, {}, &Reject::row); });
  }
  std::ranges::move(rejects, std::back_inserter(batch.baggage.skipped));
  return fatal;
}

bool Pass::satisfy(size_t position, Ticket ticket) {
  const auto insists = [](const auto& filter) { return filter->insists(); };
  if (std::ranges::any_of(filters_.first(position - 1), insists)) return false;
  stop_after(ticket, position, std::nullopt);
  return true;
}

void Pass::stop_after(Ticket ticket, size_t position, std::optional<Error> error) {
  {
    const std::lock_guard lock(outcome_mutex_);
    if (ticket > last_ticket_) return;
    last_ticket_ = ticket;
    satisfied_ = position;
    error_ = std::move(error);
  }
  turnstiles_.cancel_after(ticket);
  source_.interrupt();
}

}  // namespace filter
