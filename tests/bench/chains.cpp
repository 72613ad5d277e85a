// The benchmark's cases for the C++ API. Each reads orders.csv and writes out.csv.
#include <iostream>

#include "libfilter/libfilter.hpp"

using filter::Chain;
using filter::Record;

namespace {

Chain orders() { return Chain().read("orders.csv"); }

void pull_and_push() {
  filter::Feed feed = Chain().write("out.csv").push({"id", "total"});
  for (const Record& order : orders().pull()) {
    feed.add({order.value("id"), order.number("price") * order.number("qty")});
  }
  feed.commit();
}

void add_total(Record& order) { order.set("total", order.number("price") * order.number("qty")); }

}  // namespace

int main(int argc, char** argv) try {
  const std::string_view name = argc == 2 ? argv[1] : "";
  if (name == "chain") {
    orders().map({"total = price * qty", "city = upper(city)"}).write("out.csv").run();
  } else if (name == "each") {
    orders().each({"total"}, add_total).cut({"id", "total"}).write("out.csv").run();
  } else if (name == "pull-push") {
    pull_and_push();
  } else {
    std::cerr << "usage: bench_chains chain|each|pull-push\n";
    return 2;
  }
} catch (const filter::Error& error) {
  std::cerr << error.describe() << '\n';
  return error.exit_status();
}
