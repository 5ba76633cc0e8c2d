// Any bytes as a strict JSON string.
#pragma once

#include <array>
#include <cstdio>
#include <locale>
#include <string>
#include <string_view>

namespace ferry::toolkit {

// Takes one character off the front of UTF-8 text. A byte that starts none gives U+FFFD.
inline char32_t take_character(std::string_view &text) {
  const auto &utf8 =
      std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  const auto *const first = reinterpret_cast<const char8_t *>(text.data());
  const char8_t *next = first;
  char32_t character = 0;
  char32_t *written = nullptr;
  std::mbstate_t state{};
  utf8.in(state, first, first + text.size(), next, &character, &character + 1, written);
  const bool valid = written != &character && (character < 0xD800 || character > 0xDFFF);
  text.remove_prefix(valid ? next - first : 1);
  return valid ? character : U'\uFFFD';
}

inline void append_json_string(std::string &json, std::string_view text) {
  json += '"';
  while (!text.empty()) {
    const std::string_view rest = text;
    const auto byte = static_cast<unsigned char>(text.front());
    if (byte < 0x80) text.remove_prefix(1);
    const char32_t character = byte < 0x80 ? byte : take_character(text);
    if (character < ' ' || character == '"' || character == '\\' || character == U'\uFFFD') {
      std::array<char, 8> escape{};
      std::snprintf(escape.data(), escape.size(), "\\u%04x",
                    static_cast<unsigned>(character & 0xFFFFU));
      json += escape.data();
    } else {
      json += rest.substr(0, rest.size() - text.size());
    }
  }
  json += '"';
}

}  // namespace ferry::toolkit
