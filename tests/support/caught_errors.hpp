#pragma once

#include <unistd.h>

#include <cstdio>
#include <string>

namespace ferry::test {

// Holds what is written to stderr while it lives.
class CaughtErrors {
 public:
  CaughtErrors() { dup2(fileno(file_), STDERR_FILENO); }
  ~CaughtErrors() { dup2(before_, STDERR_FILENO), close(before_), std::fclose(file_); }
  CaughtErrors(const CaughtErrors &) = delete;
  CaughtErrors &operator=(const CaughtErrors &) = delete;

  [[nodiscard]] std::string text() const {
    std::string all(1 << 16, '\0');
    all.resize(pread(fileno(file_), all.data(), all.size(), 0));
    return all;
  }

 private:
  int before_ = dup(STDERR_FILENO);
  FILE *file_ = std::tmpfile();
};

}  // namespace ferry::test
