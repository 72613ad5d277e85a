#pragma once

#include "libfilter/driver/stage.hpp"

namespace filter {

// Gives a sink the last mark, when every batch is through and there is nobody to wait for.
inline void write_last_mark(Sink& sink, Mark mark) {
  class LoneTurn final : public Turn {
    void wait() override {}
    void in_order(const std::function<void()>& section) override { section(); }
    void emit(Batch& /*batch*/) override {}
    void satisfied() override {}
    void note(std::string_view /*text*/) override {}
  } turn;
  Batch carrier;
  carrier.baggage.mark = std::make_shared<Mark>(std::move(mark));
  sink.write(carrier, turn);
}

}  // namespace filter
