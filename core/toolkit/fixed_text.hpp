// Formatting that needs no heap, for failures that must be reported when memory has run out.
#pragma once

#include <fmt/format.h>

#include <span>

namespace ferry::toolkit {

// In fmt_library.cpp, since fmt::format_to_n would compile all of fmt into each file that calls it.
void vformat_into(std::span<char> text, fmt::string_view format, fmt::format_args args);

// Cuts the text to fit, and ends it with a null.
template <class... Args>
void format_into(std::span<char> text, fmt::format_string<Args...> format, Args &&...args) {
  vformat_into(text, format, fmt::make_format_args(args...));
}

}  // namespace ferry::toolkit
