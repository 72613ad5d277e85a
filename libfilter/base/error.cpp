#include "libfilter/base/error.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "libfilter/base/unicode.hpp"

namespace filter {

std::string_view name_of(ErrorClass kind) {
  static constexpr std::array<std::string_view, 9> names = {
      "parse", "eval", "invalid", "constraint", "transient", "command", "usage", "system", "upstream"};
  return names.at(static_cast<size_t>(kind));
}

std::string Error::describe() const {
  std::string text = stage.empty() ? "" : stage + ": ";
  if (!place.file.empty()) {
    text += printable(place.file);
    text += place.line > 0 ? fmt::format(":{}: ", place.line) : ": ";
  }
  return text + what();
}

void fail_errno(std::string_view action, std::string_view name) {
  const std::string reason = std::generic_category().message(errno);
  fail(ErrorClass::system, "{}{}{}: {}", action, name.empty() ? "" : " ", printable(name), reason);
}

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return {ErrorClass::system, "out of memory"};
  } catch (const std::exception& error) {
    return {ErrorClass::system, error.what()};
  }
}

void print_message(std::string_view line) {
  // On a terminal, the source of the pipeline may have left its progress on this line.
  const std::string text = fmt::format("{}{}\n", isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "", line);
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void note(std::string_view stage, std::string_view text) {
  print_message(fmt::format("{}: note: {}", stage, text));
}

}  // namespace filter
