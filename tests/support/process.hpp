// Running a program with only the given settings, since ferry reads them once per process.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace ferry::test {

using Environment = std::map<std::string, std::string>;

struct Outcome {
  int status;          // 128 and up for a signal
  std::string output;  // both streams
};

// Unless the environment says otherwise, no plugin is in reach.
Outcome run(const std::vector<std::string> &command, const Environment &environment = {},
            const std::filesystem::path &folder = ".");

// Runs one of this program's hidden test cases in a process of its own.
Outcome run_hidden(const std::string &test_case, const Environment &environment = {});

// Settings that choose one of the build's own plugins, and hold no trials unless `more` says so.
Environment on_backend(const std::string &name, Environment more = {});

// Which of "host" and "sim" were built.
std::vector<std::string> backends_without_hardware();

// Parses a file as strict JSON, with Python as the independent reader. The result is what the
// Python expression gives, in which `doc` is the document.
std::string query_json(const std::filesystem::path &file, const std::string &expression);

// The number that follows `label` in the output.
double number_after(const Outcome &outcome, const std::string &label);

// A path in the build tree, or in the source tree.
std::filesystem::path built(const std::string &relative);
std::filesystem::path source(const std::string &relative);

std::string read_file(const std::filesystem::path &path);

class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder &) = delete;
  TemporaryFolder &operator=(const TemporaryFolder &) = delete;

  [[nodiscard]] const std::filesystem::path &path() const { return path_; }

  // Returns the file's path.
  std::string write(const std::string &name, const std::string &content) const;

 private:
  std::filesystem::path path_;
};

}  // namespace ferry::test
