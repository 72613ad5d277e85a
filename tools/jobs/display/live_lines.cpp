#include "tools/jobs/display/live_lines.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <thread>

#include "libfilter/base/error.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/io/descriptor.hpp"
#include "libfilter/process/pipeline_syntax.hpp"
#include "tools/jobs/steps/signals.hpp"

namespace filter {
namespace {

constexpr std::chrono::milliseconds refresh{100};

bool is_our_terminal(int descriptor) { return tcgetpgrp(descriptor) == getpgrp(); }

class Relay final : public LiveLines {
 public:
  Relay(Descriptor master, const Descriptor& slave, std::function<std::vector<std::string>()> lines)
      : master_(std::move(master)), lines_(std::move(lines)) {
    // The real terminal turns \n into \r\n.
    termios settings = {};
    tcgetattr(slave.get(), &settings);
    settings.c_oflag &= ~OPOST;
    tcsetattr(slave.get(), TCSANOW, &settings);
    pass_size_on();
    if (is_our_terminal(STDOUT_FILENO)) {
      output_ = Descriptor::duplicate(STDOUT_FILENO, "the terminal");
      dup2(slave.get(), STDOUT_FILENO);
    }
    dup2(slave.get(), STDERR_FILENO);
    thread_ = std::thread([this] { relay(); });
  }

  ~Relay() override {
    if (output_) dup2(output_.get(), STDOUT_FILENO);
    dup2(terminal_.get(), STDERR_FILENO);
    closing_.raise();
    thread_.join();
  }

 private:
  winsize pass_size_on() const {
    winsize size = {};
    ioctl(terminal_.get(), TIOCGWINSZ, &size);
    ioctl(master_.get(), TIOCSWINSZ, &size);
    return size.ws_col > 0 && size.ws_row > 0 ? size : winsize{24, 80};
  }

  void relay() {
    Clock::time_point due = Clock::now() + refresh;
    while (!is_readable(closing_.descriptor())) {
      std::array<pollfd, 2> watched = {{{master_.get(), POLLIN, 0}, {closing_.descriptor(), POLLIN, 0}}};
      poll(watched.data(), watched.size(), refresh.count());
      const bool was_drawn = is_drawn_;
      std::string text = watched[0].revents != 0 ? take_output() : "";
      const bool is_due = Clock::now() >= due;
      if (text.empty() && !is_due) continue;
      if (is_due) due = Clock::now() + refresh;
      show(std::move(text), is_due || was_drawn);
    }
    // A daemon that a step has left may write for ever.
    for (std::string text; Clock::now() < due + std::chrono::seconds(1) && is_readable(master_.get()) &&
                           !(text = take_output()).empty();)
      show(text, false);
    show("", false);
  }

  std::string take_output() const {
    std::string text(1 << 16, '\0');
    text.resize(std::max<ssize_t>(0, read(master_.get(), text.data(), text.size())));
    return text;
  }

  void show(std::string text, bool with_lines) {
    // A prompt, say, which the lines must not break.
    if (!text.empty()) is_mid_line_ = !text.ends_with('\n');
    if (std::exchange(is_drawn_, false)) text.insert(0, "\r\033[J");
    if (with_lines && !is_mid_line_ && is_our_terminal(terminal_.get())) text += drawing();
    write_last_words(terminal_.get(), text);
  }

  // Leaves the cursor where it was, at the start of the first.
  std::string drawing() {
    const winsize size = pass_size_on();
    std::vector<std::string> lines = lines_();
    if (const size_t room = std::max(2, size.ws_row / 2); lines.size() > room) {
      lines[room - 1] = fmt::format("and {} more", lines.size() - room + 1);
      lines.resize(room);
    }
    is_drawn_ = !lines.empty();
    std::string text;
    for (const std::string& line : lines) text += fmt::format("{}\n", first_columns(line, size.ws_col - 1));
    return is_drawn_ ? fmt::format("{}\033[{}A", text, lines.size()) : "";
  }

  Descriptor master_;
  std::function<std::vector<std::string>()> lines_;
  Descriptor terminal_ = Descriptor::duplicate(STDERR_FILENO, "the terminal");
  Descriptor output_;
  bool is_drawn_ = false;
  bool is_mid_line_ = false;
  Alarm closing_;
  std::thread thread_;
};

}  // namespace

std::unique_ptr<LiveLines> LiveLines::open(std::function<std::vector<std::string>()> lines) {
  if (!is_our_terminal(STDERR_FILENO) || from_environment("TERM").value_or("dumb") == "dumb") return nullptr;
  Descriptor master(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
  if (!master || unlockpt(master.get()) != 0) return nullptr;
  const char* const name = ptsname(master.get());
  const Descriptor slave(name != nullptr ? ::open(name, O_RDWR | O_NOCTTY | O_CLOEXEC) : -1);
  return slave ? std::make_unique<Relay>(std::move(master), slave, std::move(lines)) : nullptr;
}

}  // namespace filter
