// FERRY_TRACE: ranges as Chrome trace events. Each write ends with the closing brackets, and the
// next overwrites them, so the file is valid JSON whenever the process ends.
//
// The file is left alone until the first range, and is locked from then on. So a process that only
// asks questions replaces no trace, and no process writes to a trace that another is writing.
#pragma once

#include <chrono>
#include <mutex>
#include <string>

namespace ferry::core {

class Trace {
 public:
  // The trace lasts as long as the process, and there is at most one. If the file cannot be
  // written, the first range gives a warning, and the trace stops.
  static Trace *open(const std::string &path, size_t limit);

  // A null name ends the thread's innermost range.
  void record(const char *name) noexcept;
  void flush() noexcept;

 private:
  Trace(std::string path, size_t limit);

  void begin();
  void append(const char *phase, const char *name);
  void write();

  std::mutex mutex_;
  int file_ = -1;  // until the first range
  std::string path_;
  size_t limit_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  int process_;
  std::string buffer_;
  size_t written_ = 0;  // before the closing brackets
  bool stopped_ = false;
  bool exiting_ = false;  // so no later flush can be counted on
};

}  // namespace ferry::core
