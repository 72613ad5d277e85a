#pragma once

// Plain structures as bytes. A structure joins by listing its members once, for both directions:
//
//     auto members(Like<Thing> auto& thing) { return std::tie(thing.a, thing.b); }

#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "libfilter/stream/mark.hpp"
#include "libfilter/stream/wire.hpp"

namespace filter {

template <typename Type, typename Plain>
concept Like = std::same_as<std::remove_const_t<Type>, Plain>;

auto members(Like<Receipt> auto& it) { return std::tie(it.kind, it.place, it.key); }

template <typename Type>
void pack(WireWriter& wire, const Type& value) {
  if constexpr (std::is_scalar_v<Type>) {
    wire.put(value);
  } else if constexpr (std::is_same_v<Type, std::string>) {
    wire.put_text(value);
  } else if constexpr (requires { value.has_value(); }) {
    pack(wire, value.has_value());
    if (value) pack(wire, *value);
  } else if constexpr (requires { value.begin(); }) {
    wire.put_count(value.size());
    for (const auto& item : value) pack(wire, item);
  } else if constexpr (requires { value.second; }) {
    pack(wire, value.first);
    pack(wire, value.second);
  } else {
    std::apply([&](const auto&... member) { (pack(wire, member), ...); }, members(value));
  }
}

template <typename... Parts>
std::string packed(const Parts&... parts) {
  WireWriter wire;
  (pack(wire, parts), ...);
  return wire.bytes();
}

template <typename Type>
Type unpacked(WireReader& wire);

// Into a value that is empty.
template <typename Type>
void unpack(WireReader& wire, Type& value) {
  if constexpr (std::is_same_v<Type, bool>) {
    value = wire.get<uint8_t>() != 0;
  } else if constexpr (std::is_scalar_v<Type>) {
    value = wire.get<Type>();
  } else if constexpr (std::is_same_v<Type, std::string>) {
    value = wire.get_text();
  } else if constexpr (requires { value.has_value(); }) {
    if (wire.get<uint8_t>() != 0) unpack(wire, value.emplace());
  } else if constexpr (requires { typename Type::mapped_type; }) {
    for (size_t left = wire.get_count(); left > 0; --left) unpack(wire, value[std::string(wire.get_text())]);
  } else if constexpr (requires { value.begin(); }) {
    for (size_t left = wire.get_count(); left > 0; --left)
      value.insert(value.end(), unpacked<typename Type::value_type>(wire));
  } else {
    std::apply([&](auto&... member) { (unpack(wire, member), ...); }, members(value));
  }
}

template <typename Type>
Type unpacked(WireReader& wire) {
  Type value = {};
  unpack(wire, value);
  return value;
}

}  // namespace filter
