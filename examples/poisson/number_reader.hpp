// Numbers from a text file as C and Fortran programs write them, with line numbers for errors.
#pragma once

#include <fstream>
#include <string>
#include <vector>

class NumberReader {
 public:
  explicit NumberReader(const std::string &path);

  // Moves to the next line. False at the end of the file.
  bool next_line();

  [[nodiscard]] const std::string &line() const { return line_; }

  // Those on the current line. Throws at anything that is not a finite number of at most 1e300.
  std::vector<double> numbers();

  // Whether the file may stop partway through the number last read: its line has no end, and it is
  // narrower than another since forget_widths.
  [[nodiscard]] bool last_number_may_be_cut() const { return ends_in_number_ && width_ < widest_; }
  void forget_widths() { width_ = widest_ = 0; }

  [[noreturn]] void fail(const std::string &problem) const;

 private:
  std::string path_;
  std::ifstream file_;
  std::string line_;
  size_t line_number_ = 0;
  bool ends_in_number_ = false;
  size_t width_ = 0;  // of the last number
  size_t widest_ = 0;
};
