#include "number_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string_view>

namespace {

constexpr std::string_view blanks = " \t\r\v\f";

// Leaves room to change a number's unit, or to round it, without overflow.
constexpr double largest = 1e300;

bool is_sign(char c) {
  return c == '+' || c == '-';
}

// Takes one number off the front of `text`, spelt as strtod wants it. Fortran may write D for E,
// drop the E before three digits, and leave no blank before a sign.
std::string take_number(std::string_view &text) {
  std::string number;
  bool has_exponent = false;
  size_t at = 0;
  for (; at < text.size() && blanks.find(text[at]) == std::string_view::npos; ++at) {
    const bool is_e = std::string_view("EeDd").find(text[at]) != std::string_view::npos;
    if (at > 0 && is_sign(text[at]) && number.back() != 'e') {
      const size_t end = std::min(text.find_first_not_of("0123456789", at + 1), text.size());
      const bool is_bare_exponent =
          !has_exponent && end - at == 4 && !text.substr(end).starts_with('.');
      if (!is_bare_exponent && text.substr(end).starts_with('.')) break;
      if (is_bare_exponent) number += 'e';
      has_exponent = true;
    }
    has_exponent = has_exponent || is_e;
    number += is_e ? 'e' : text[at];
  }
  text.remove_prefix(at);
  return number;
}

}  // namespace

NumberReader::NumberReader(const std::string &path) : path_(path), file_(path) {
  if (!file_)
    throw std::runtime_error(fmt::format("cannot open {}: {}", path, std::strerror(errno)));
}

bool NumberReader::next_line() {
  if (!std::getline(file_, line_)) {
    if (file_.bad())
      throw std::runtime_error(fmt::format("cannot read {}: {}", path_, std::strerror(errno)));
    return false;
  }
  ++line_number_;
  ends_in_number_ = file_.eof() && blanks.find(line_.back()) == std::string_view::npos;
  line_.erase(line_.find_last_not_of(blanks) + 1);
  if (line_number_ == 1 && file_.eof() && line_.find('\r') != std::string::npos) {
    fail("lines end in a bare carriage return. Save the file with LF or CRLF line ends.");
  }
  return true;
}

std::vector<double> NumberReader::numbers() {
  std::vector<double> values;
  std::string_view rest = line_;
  while (!rest.empty()) {
    rest.remove_prefix(rest.find_first_not_of(blanks));
    const std::string_view from_here = rest;
    const std::string number = take_number(rest);
    char *end = nullptr;
    values.push_back(std::strtod(number.c_str(), &end));
    const bool in_range = std::abs(values.back()) <= largest;
    if (end != number.c_str() + number.size() || !in_range) {
      const std::string_view word =
          from_here.substr(0, std::min<size_t>(from_here.size() - rest.size(), 40));
      if (ends_in_number_ && rest.empty() && in_range) {
        fail(fmt::format("the file ends within {:?}, so it is truncated. Copy or write it again.",
                         word));
      }
      fail(fmt::format(
          "{:?} is not a finite number of at most {}. Check that this is a plain-text cube file, "
          "with decimal points, from a run that converged.",
          word, largest));
    }
    width_ = number.size() - (is_sign(number.front()) ? 1 : 0);
    widest_ = std::max(widest_, width_);
  }
  return values;
}

void NumberReader::fail(const std::string &problem) const {
  throw std::runtime_error(
      fmt::format("{}, line {}: {}", path_, std::max<size_t>(line_number_, 1), problem));
}
