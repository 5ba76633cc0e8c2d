#include "runtime/trace.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <utility>

#include "runtime/error.hpp"
#include "runtime/log.hpp"

namespace ferry::core {
namespace {

constexpr size_t buffer_bytes = size_t{1} << 16;
constexpr std::string_view closing = "\n]}\n";

// Kept free below the limit, for the event that says the trace stopped.
constexpr size_t last_event_bytes = 256;

Trace *the_trace = nullptr;

void warn_unwritable(const std::string &path, const char *cause) {
  log(FERRY_LOG_WARN, "FERRY_TRACE: cannot write {:?} ({}). Going on without a trace.", path,
      cause);
}

bool write_at(int file, std::string_view text, size_t offset) {
  while (!text.empty()) {
    const ssize_t done = pwrite(file, text.data(), text.size(), static_cast<off_t>(offset));
    if (done < 0 && errno == EINTR) continue;
    if (done <= 0) return false;
    text.remove_prefix(done);
    offset += done;
  }
  return true;
}

// Opens the file, empty and for this process alone. Otherwise it gives -1 and sets errno, to
// EWOULDBLOCK if the file may be another process's.
int claim(const std::string &path) {
  const int file = ::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
  struct stat facts{};
  if (file < 0 || fstat(file, &facts) != 0 || !S_ISREG(facts.st_mode)) return file;
  // Some parallel file systems have no locks. There, only an empty file is known to be free.
  const bool is_free =
      flock(file, LOCK_EX | LOCK_NB) == 0 || (errno != EWOULDBLOCK && facts.st_size == 0);
  if (is_free && ftruncate(file, 0) == 0) return file;
  const int cause = is_free ? errno : EWOULDBLOCK;
  close(file);
  errno = cause;
  return -1;
}

}  // namespace

Trace::Trace(std::string path, size_t limit)
    : path_(std::move(path)), limit_(limit), process_(getpid()) {}

Trace *Trace::open(const std::string &path, size_t limit) {
  // The program may change its folder before the first range.
  std::error_code no_folder;
  const std::string whole_path = std::filesystem::absolute(path, no_folder);
  the_trace = new Trace(no_folder ? path : whole_path, limit);
  std::atexit([] {
    const std::lock_guard lock(the_trace->mutex_);
    the_trace->exiting_ = true;
    guarded("FERRY_TRACE", [] { the_trace->write(); });
  });
  // The file is the parent's, and its lock must end with the parent.
  pthread_atfork([] { the_trace->mutex_.lock(); }, [] { the_trace->mutex_.unlock(); },
                 [] {
                   the_trace->stopped_ = true;
                   if (the_trace->file_ >= 0) close(std::exchange(the_trace->file_, -1));
                   the_trace->mutex_.unlock();
                 });
  return the_trace;
}

void Trace::begin() {
  file_ = claim(path_);
  if (file_ < 0 && errno == EWOULDBLOCK) {
    const std::string taken = std::exchange(path_, fmt::format("{}.pid{}", path_, process_));
    log(FERRY_LOG_WARN,
        "FERRY_TRACE: another process may be writing {:?}, so this one writes {:?}.", taken, path_);
    file_ = claim(path_);
  }
  if (file_ < 0) {
    stopped_ = true;
    warn_unwritable(path_, std::strerror(errno));
    return;
  }
  buffer_ = fmt::format(R"({{"traceEvents":[
{{"ph":"M","pid":{},"name":"process_name","args":{{"name":"ferry"}}}})",
                        process_);
  write();
}

void Trace::append(const char *phase, const char *name) {
  thread_local const pid_t thread = gettid();
  const int64_t nanoseconds =
      std::chrono::nanoseconds(std::chrono::steady_clock::now() - start_).count();
  buffer_ += fmt::format(",\n{{\"ph\":\"{}\",\"pid\":{},\"tid\":{},\"ts\":{}.{:03}", phase,
                         process_, thread, nanoseconds / 1000, nanoseconds % 1000);
  if (name != nullptr) {
    using Json = nlohmann::json;
    buffer_ += ",\"name\":" + Json(name).dump(-1, ' ', false, Json::error_handler_t::replace);
  }
  buffer_ += '}';
}

void Trace::record(const char *name) noexcept {
  const std::lock_guard lock(mutex_);
  if (stopped_) return;
  const ferry_status status = guarded("FERRY_TRACE", [&] {
    if (file_ < 0) begin();
    if (stopped_) return;
    const size_t before = buffer_.size();
    append(name != nullptr ? "B" : "E", name);
    if (written_ + buffer_.size() + last_event_bytes <= limit_) {
      if (exiting_ || buffer_.size() >= buffer_bytes) write();
      return;
    }
    buffer_.resize(before);
    append("i", "ferry: the trace stops here, at FERRY_TRACE_LIMIT");
    write();
    stopped_ = true;
    log(FERRY_LOG_WARN,
        "FERRY_TRACE: {:?} has reached {} bytes, and stops. Raise FERRY_TRACE_LIMIT for more.",
        path_, limit_);
  });
  if (status != FERRY_SUCCESS) stopped_ = true;
}

void Trace::flush() noexcept {
  const std::lock_guard lock(mutex_);
  guarded("FERRY_TRACE", [&] { write(); });
}

void Trace::write() {
  if (stopped_ || buffer_.empty()) return;
  const size_t events = buffer_.size();
  buffer_ += closing;
  if (write_at(file_, buffer_, written_)) {
    written_ += events;
  } else {
    stopped_ = true;
    warn_unwritable(path_, std::strerror(errno));
    // What was written before stays valid, even on a full disk.
    if (written_ > 0 && ftruncate(file_, static_cast<off_t>(written_ + closing.size())) == 0) {
      write_at(file_, closing, written_);
    }
  }
  buffer_.clear();
}

}  // namespace ferry::core
