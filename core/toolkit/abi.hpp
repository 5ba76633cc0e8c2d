// Reading and writing structs that start with struct_size, whatever release made them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>

#include "toolkit/refusal.hpp"

namespace ferry::toolkit {

// No struct will grow this long, so a larger struct_size was never set.
inline constexpr size_t longest_struct = 4096;

// The size of T in its first release. Specialise this when T grows.
template <class T>
inline constexpr size_t first_size = sizeof(T);
template <>
inline constexpr size_t first_size<ferry_pw_desc> = offsetof(ferry_pw_desc, padded_n);
template <>
inline constexpr size_t first_size<ferry_plane_desc> = offsetof(ferry_plane_desc, padded_n);
template <>
inline constexpr size_t first_size<ferry_plugin> = offsetof(ferry_plugin, capabilities);

template <class T>
void check_struct_size(const T &value, const char *name) {
  if (value.struct_size < first_size<T> || value.struct_size > longest_struct) {
    refuse("{}->struct_size is {}. Set it to the struct's sizeof, which is {} here.", name,
           value.struct_size, sizeof(T));
  }
}

// The fields that both sides know. The rest are zero.
template <class T>
T known_part(const T *foreign) {
  T known{};
  std::memcpy(&known, foreign, std::min(foreign->struct_size, sizeof(T)));
  known.struct_size = sizeof(T);
  return known;
}

template <class T>
T read_descriptor(const T *desc, const char *name = "desc") {
  check_struct_size(require(desc, name), name);
  const std::span bytes(reinterpret_cast<const unsigned char *>(desc), desc->struct_size);
  for (size_t at = sizeof(T); at < bytes.size(); ++at) {
    if (bytes[at] != 0) {
      refuse(
          "{}->struct_size is {} and byte {} is set, but this ferry knows only {} bytes. Use a "
          "newer ferry, or leave the newer fields 0.",
          name, bytes.size(), at, sizeof(T));
    }
  }
  return known_part(desc);
}

template <class T>
void write_output(T value, T *output, const char *name) {
  check_struct_size(require(output, name), name);
  value.struct_size = output->struct_size;
  std::memset(output, 0, value.struct_size);
  std::memcpy(output, &value, std::min(value.struct_size, sizeof(T)));
}

}  // namespace ferry::toolkit
