#pragma once

#include <iterator>
#include <memory>

#include "libfilter/api/record.hpp"
#include "libfilter/driver/stage.hpp"

namespace filter {

// The records that some stages make, as a range to go through once. The stages work a few batches ahead.
// Their Error is thrown after the records that came before it. Destroying the range stops them.
class Results {
 public:
  class Iterator {
   public:
    using value_type = Record;
    using difference_type = std::ptrdiff_t;

    const Record& operator*() const { return *results_->current(); }
    const Record* operator->() const { return results_->current(); }
    Iterator& operator++() {
      results_->advance();
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t /*end*/) const { return results_->current() == nullptr; }

   private:
    friend class Results;
    Results* results_ = nullptr;
  };

  // `stages` have a source, and no sink.
  Results(Stages stages, size_t threads);
  Results(Results&& other) noexcept;
  Results& operator=(Results&& other) noexcept;
  ~Results();

  Iterator begin();
  static std::default_sentinel_t end() { return {}; }

 private:
  struct Parts;

  const Record* current() const;
  void advance();

  std::unique_ptr<Parts> parts_;
};

}  // namespace filter
