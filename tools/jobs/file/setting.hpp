#pragma once

// A TOML document as a plain tree in which every value knows its place, so that whatever is wrong with it is
// a usage error that names FILE:LINE.

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "libfilter/base/error.hpp"

namespace filter {

struct Setting {
  enum class Type : uint8_t { text, integer, boolean, other_scalar, list, table };

  std::string key;  // an item of a list has the list's
  Place place;
  Type type = Type::table;
  std::string spelling;           // of a scalar
  std::vector<Setting> children;  // of a list or a table

  template <typename... Arguments>
  [[noreturn]] void refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
    throw Error(ErrorClass::usage, fmt::format(format, std::forward<Arguments>(arguments)...), place);
  }

  // Returns what `read` does, and gives this place to an Error that has none.
  template <typename Read>
  auto placing(Read read) const {
    try {
      return read();
    } catch (Error& error) {
      if (error.place.file.empty()) error.place = place;
      throw;
    }
  }

  // Each refuses a value of another type.
  const std::string& text() const;  // never blank
  const std::string& scalar() const;
  uint64_t number(uint64_t least, uint64_t most = INT64_MAX) const;
  bool flag() const;
  size_t choice(std::span<const std::string> choices) const;
  const std::vector<Setting>& list() const;  // never empty
  const std::vector<Setting>& table() const;

  // Of a table. Refuses any other key.
  void allow(const std::vector<std::string>& keys) const;
  const Setting* find(std::string_view name) const;
};

Setting read_settings(const std::string& file);

}  // namespace filter
