#include "tests/unit/property.hpp"

#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <cstdlib>
#include <sstream>

namespace filter {

void check_property(int runs, const std::function<void()>& property) {
  rc::detail::TestParams parameters;
  parameters.seed = 1;
  parameters.maxSuccess = runs;
  if (std::getenv("RC_PARAMS") != nullptr) parameters = rc::detail::configuration().testParams;
  rc::detail::TestListenerAdapter silent;
  const auto result =
      rc::detail::checkProperty(rc::detail::toProperty([&] { property(); }), {}, parameters, silent, {});
  if (result.is<rc::detail::SuccessResult>()) return;
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  ADD_FAILURE() << report.str();
}

size_t any_below(size_t limit) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<size_t>(0, limit));
}

std::string any_text(const std::vector<std::string>& pieces, size_t most_pieces) {
  const auto lists = rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces));
  return *rc::gen::map(rc::gen::resize(static_cast<int>(most_pieces), lists),
                       [](const std::vector<std::string>& list) {
                         std::string text;
                         for (const std::string& piece : list) text += piece;
                         return text;
                       });
}

}  // namespace filter
