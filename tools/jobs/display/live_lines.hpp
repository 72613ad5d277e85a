#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace filter {

// Keeps lines at the foot of the terminal up to date. Meanwhile whatever this process and its children write
// to the terminal passes through a pseudo-terminal, and so appears above them and never among them.
class LiveLines {
 public:
  // Null unless standard error is a terminal that can do it. `lines` is called on another thread.
  static std::unique_ptr<LiveLines> open(std::function<std::vector<std::string>()> lines);

  virtual ~LiveLines() = default;
};

}  // namespace filter
