#include "libfilter/driver/run.hpp"

#include <poll.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <future>

#include "libfilter/base/unicode.hpp"
#include "libfilter/driver/meter.hpp"
#include "libfilter/driver/pass.hpp"
#include "libfilter/driver/skips.hpp"

namespace filter {
namespace {

Error stopped() { return {ErrorClass::upstream, "the run was stopped"}; }

// From the last filter back to the source. A bad record is set aside whole, and is not counted as passed on.
void spread(Demand demand, const Stages& stages) {
  for (size_t position = stages.filters.size(); position-- > 0;) {
    Filter& filter = *stages.filters[position];
    demand = filter.skips ? Demand() : filter.demand(std::move(demand));
  }
  stages.source->heed(demand);
}

// Marks hash whole records, and keep the names of their fields.
bool heeds_demands(const RunOptions& options) { return options.routes.empty(); }

// Minds the sink's reader, the control socket and the progress, until a pass is `done`.
void watch(Pass& pass, const Alarm& done, const Stages& stages, const RunOptions& options,
           const decltype(RunOptions::show_progress)& show_progress) {
  // With no events asked for, poll() reports only that the reader has gone.
  std::array<pollfd, 4> watched = {{{done.descriptor(), POLLIN, 0},
                                    {stages.sink->watched_pipe(), 0, 0},
                                    {options.control, POLLRDHUP, 0},
                                    {heeds_demands(options) ? stages.sink->demand_socket() : -1, POLLIN, 0}}};
  auto& [ending, pipe, control, demands] = watched;
  bool shown = false;
  for (int timeout = show_progress ? 1000 : -1; ending.revents == 0;) {
    if (poll(watched.data(), watched.size(), timeout) == 0) {
      // The records of a live input are probably being printed where the progress would be.
      if (shown || !pass.is_live())
        show_progress(pass.is_live() ? std::nullopt : std::optional(pass.progress()));
      shown = !pass.is_live();
      timeout = 200;
    } else if (control.revents != 0) {
      pass.fail(stopped());
      pipe.fd = control.fd = -1;
    } else if (pipe.revents != 0) {
      pass.abandon();
      pipe.fd = -1;
    } else if (demands.revents != 0 && ending.revents == 0) {
      if (const std::optional<Demand> demand = stages.sink->receive_demand()) {
        spread(*demand, stages);
      } else {
        demands.fd = -1;
      }
    }
  }
  if (shown) show_progress(std::nullopt);
}

size_t run_watched(Pass& pass, const Stages& stages, const RunOptions& options,
                   const decltype(RunOptions::show_progress)& show_progress) {
  if (stages.sink->watched_pipe() < 0 && options.control < 0 && !show_progress) return pass.run();
  const Alarm done;
  [[maybe_unused]] const std::future<void> watcher =
      std::async(std::launch::async, [&] { watch(pass, done, stages, options, show_progress); });
  const std::unique_ptr<const Alarm, void (*)(const Alarm*)> on_exit(
      &done, [](const Alarm* alarm) { alarm->raise(); });
  return pass.run();
}

// The skip allowances of a run.
class Allowances {
 public:
  Allowances(const Stages& stages, const RunOptions& options) : take_skipped_(options.take_skipped) {
    stages.for_each([&](const Stage& stage) {
      if (stage.skips && stage.skips->is_own() && std::ranges::find(all_, stage.skips.get()) == all_.end())
        all_.push_back(stage.skips.get());
    });
  }

  void settle(Batch& batch) {
    Baggage& baggage = batch.baggage;
    if (!std::exchange(begun_, true)) {
      for (Skips* skips : all_) {
        skips->refuse_to_overwrite(batch.origin.files);
        skips->begin(baggage.reject_files);
      }
    }
    std::ranges::stable_sort(baggage.skipped, {},
                             [](const Reject& reject) { return reject.error.place.line; });
    for (Reject& reject : std::exchange(baggage.skipped, {})) {
      if (reject.skips != nullptr) {
        reject.skips->take(reject);
      } else if (take_skipped_) {
        take_skipped_(std::move(reject));
      } else {
        baggage.skipped.push_back(std::move(reject));
      }
    }
    for (Skips* skips : all_) skips->flush();
  }

  void report() const {
    for (const Skips* skips : all_) skips->report();
  }

 private:
  std::function<void(Reject)> take_skipped_;
  std::vector<Skips*> all_;
  bool begun_ = false;
};

}  // namespace

size_t default_threads() {
  const char* const setting = std::getenv("SLUICE_THREADS");
  if (setting == nullptr || *setting == '\0') {
    cpu_set_t cores;
    // Each thread has blocks of its own, and more than this many would take a streaming tool past 100 MiB.
    constexpr size_t most = 16;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? std::min<size_t>(CPU_COUNT(&cores), most) : most;
  }
  const std::string_view text = setting;
  size_t threads = 0;
  if (std::from_chars(text.begin(), text.end(), threads).ptr != text.end() || threads == 0 ||
      threads > 1024) {
    fail_usage("SLUICE_THREADS must be a whole number from 1 to 1024, not {}", in_quotes(text));
  }
  return threads;
}

void run(const Stages& stages, const RunOptions& options) {
  Allowances allowances(stages, options);
  std::span<const std::unique_ptr<Filter>> rest = stages.filters;
  const Stage* at_work = stages.source.get();
  bool wanted = true;

  const auto empty_source = [&](Source& source, const decltype(RunOptions::show_progress)& show_progress) {
    Pass pass(source, rest, *stages.sink, [&](Batch& batch) { allowances.settle(batch); }, options);
    const size_t done = run_watched(pass, stages, options, show_progress);
    wanted = done <= rest.size();
    rest = rest.subspan(std::min(done, rest.size()));
  };

  const auto finish = [&](Filter& filter) {
    const Meter::Charge charge(options.meter, filter.seat, Meter::Doing::work);
    return filter.finish();
  };

  try {
    stages.for_each([&](Stage& stage) {
      at_work = &stage;
      stage.start();
    });
    if (heeds_demands(options)) spread({}, stages);
    empty_source(*stages.source, options.show_progress);
    // What a filter has held back goes through the later ones in a pass of its own.
    while (wanted && !rest.empty()) {
      Filter& filter = *rest.front();
      at_work = &filter;
      rest = rest.subspan(1);
      if (const std::unique_ptr<Source> held = finish(filter)) {
        held->name = filter.name;
        held->seat = filter.seat;
        held->skips = filter.skips;
        empty_source(*held, nullptr);
      }
    }
    at_work = stages.sink.get();
    Batch none;
    allowances.settle(none);
    if (pollfd control = {options.control, POLLRDHUP, 0}; control.fd >= 0 && poll(&control, 1, 0) > 0)
      throw stopped();
    if (options.meter != nullptr) options.meter->committed(stages.sink->seat);
    const Meter::Charge charge(options.meter, stages.sink->seat, Meter::Doing::work);
    stages.sink->commit();
    allowances.report();
  } catch (const std::exception&) {
    Error error = current_error();
    if (error.stage.empty()) error.stage = at_work->name;
    stages.sink->abort(error);
    throw Error(error);
  }
}

}  // namespace filter
