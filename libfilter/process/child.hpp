#pragma once

#include <array>
#include <csignal>
#include <string>
#include <vector>

#include "libfilter/base/error.hpp"
#include "libfilter/io/descriptor.hpp"

namespace filter {

// How a process ended.
struct Exit {
  int status = 0;
  int signal = 0;  // that killed it, if one did

  bool is_success() const { return status == 0 && signal == 0; }
  // Of a failure.
  ErrorClass kind() const;
  // Completes a sentence about the program: "exited with status 3".
  std::string describe() const;
};

struct Launch {
  std::string path;
  std::vector<std::string> words;     // from the program's own name on
  std::array<int, 2> streams;         // its standard input and output
  std::vector<std::string> settings;  // NAME=VALUE, on top of our environment
  int control = -1;                   // becomes its descriptor 3
  int errors = -1;                    // becomes its standard error, in place of ours
  std::string folder;                 // empty for ours
  bool own_session = false;           // so that signal_family() can find all that it starts
  int death_signal = SIGKILL;         // what it gets when the thread that made it ends, or 0
};

// A running program. It has no descriptors but those of its Launch, and default signal dispositions (save
// that nohup holds). It is killed when this object goes, or when the *thread* that made it ends.
class Child {
 public:
  explicit Child(const Launch& launch);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // Becomes readable when it ends. Negative after wait().
  int descriptor() const { return ending_.get(); }

  int id() const { return id_; }

  // Does nothing after wait().
  void signal(int number) const;

  // Once only.
  Exit wait();

 private:
  int id_ = -1;
  Descriptor ending_;
};

// Signals every process but this one in the session or process group that `leader` began, and returns their
// number. With SIGKILL none escapes, and none sees another's end. `leader` must not have been waited for.
size_t signal_family(int leader, int number);

}  // namespace filter
