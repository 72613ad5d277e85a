#include "tools/jobs/steps/passed_values.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "libfilter/base/unicode.hpp"
#include "libfilter/io/descriptor.hpp"
#include "libfilter/process/pipeline_syntax.hpp"
#include "tools/jobs/store/passwords.hpp"

namespace filter {
namespace {

// They become environment variables, of which Linux takes none over 128 KiB.
constexpr size_t most_bytes = 100'000;

}  // namespace

PassedValues::PassedValues() {
  const std::string setting = from_environment("TMPDIR").value_or("");
  const std::filesystem::path folder = std::filesystem::absolute(setting.empty() ? "/tmp" : setting);
  path_ = folder / "sluice-output-XXXXXX";
  if (!Descriptor(mkostemp(path_.data(), O_CLOEXEC))) fail_errno("cannot make a file in", folder.string());
}

void PassedValues::remove() const { unlink(path_.c_str()); }

Values PassedValues::read() const {
  const Descriptor file(open(path_.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return {};
  std::string text(most_bytes + 1, '\0');
  text.resize(read_at(file.get(), text, 0, "$SLUICE_OUTPUT"));
  if (text.size() > most_bytes)
    fail(ErrorClass::system, "$SLUICE_OUTPUT is over {} bytes, which is the limit; pass a file's name on",
         most_bytes);

  Values values;
  uint64_t number = 0;
  for (std::string& line : split(text, '\n')) {
    ++number;
    if (line.ends_with('\r')) line.pop_back();
    if (line.empty()) continue;
    const size_t equals = line.find('=');
    const std::string name = line.substr(0, equals);
    if (equals == std::string::npos || !is_value_name(name) || line.find('\0') != std::string::npos) {
      throw Error(ErrorClass::system,
                  fmt::format("{} is not name=value, with a name of a-z, 0-9 and _",
                              in_quotes(without_passwords(line))),
                  {"$SLUICE_OUTPUT", number});
    }
    values[name] = line.substr(equals + 1);
  }
  return values;
}

}  // namespace filter
