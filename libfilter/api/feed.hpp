#pragma once

#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "libfilter/api/datum.hpp"
#include "libfilter/driver/stage.hpp"

namespace filter {

// The way into some stages for a program's own records. They go in by the batch, so the Error of a stage is
// thrown by a later call than the one that added its record. Without commit(), the sink publishes nothing.
class Feed {
 public:
  // `stages` have a sink, and no source.
  Feed(Stages stages, std::vector<std::string> fields, size_t threads);
  Feed(Feed&& other) noexcept;
  Feed& operator=(Feed&& other) noexcept;
  ~Feed();

  // A value for each field. Returns false once the stages are known to want no more.
  bool add(std::span<const Datum> values);
  bool add(std::initializer_list<Datum> values) { return add(std::span(values)); }

  // Sends what has been added, without waiting for a batch to fill. Returns as add() does.
  bool flush();

  // Ends the input, and waits until the sink has committed.
  void commit();

 private:
  struct Parts;

  bool send(bool live);

  std::unique_ptr<Parts> parts_;
};

}  // namespace filter
