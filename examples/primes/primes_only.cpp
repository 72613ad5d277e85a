#include <libfilter/libfilter.hpp>

namespace {

bool is_prime(int64_t number) {
  for (int64_t divisor = 2; divisor <= number / divisor; ++divisor) {
    if (number % divisor == 0) return false;
  }
  return number > 1;
}

filter::Stages make(const filter::Arguments& arguments) {
  const std::string field = arguments.operands(1, 1, "a field")[0];
  return filter::each_record({}, [field](filter::Record& record) {
    if (!is_prime(record.integer(field))) record.drop();
  });
}

}  // namespace

int main(int argc, char** argv) {
  return filter::run_tool({.name = "primes_only",
                           .role = filter::Role::filter,
                           .summary = "keep the records whose number is prime",
                           .operands = "FIELD",
                           .examples = "seq 100 | linesrc | primes_only line",
                           .make = make},
                          argc, argv);
}
