#pragma once

#include <array>
#include <string>
#include <vector>

#include "libfilter/io/descriptor.hpp"

namespace filter {

// How a process ended.
struct Exit {
  int status = 0;
  int signal = 0;  // that killed it, if one did

  bool is_success() const { return status == 0 && signal == 0; }
  // Completes a sentence about the program: "exited with status 3".
  std::string describe() const;
};

struct Launch {
  std::string path;
  std::vector<std::string> words;     // from the program's own name on
  std::array<int, 2> streams;         // its standard input and output; its standard error is ours
  std::vector<std::string> settings;  // NAME=VALUE, on top of our environment
  int control = -1;                   // becomes its descriptor 3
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

  // Does nothing after wait().
  void signal(int number) const;

  // Once only.
  Exit wait();

 private:
  int id_ = -1;
  Descriptor ending_;
};

}  // namespace filter
