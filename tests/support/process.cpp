#include "support/process.hpp"

#include <sys/wait.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace ferry::test {
namespace {

namespace fs = std::filesystem;

std::string shell_word(const std::string &text) {
  std::string word = " '";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

// ferry looks beside its library, so programs get the library through a link in an empty folder.
std::string library_path() {
  static const TemporaryFolder alone;
  const fs::path link = alone.path() / "libferry.so.3";
  if (!fs::exists(link)) fs::create_symlink(built("core/libferry.so.3"), link);
  const char *inherited = std::getenv("LD_LIBRARY_PATH");
  return alone.path().string() + (inherited != nullptr ? std::string(":") + inherited : "");
}

}  // namespace

Outcome run(const std::vector<std::string> &command, const Environment &environment,
            const fs::path &folder) {
  std::string line = "cd" + shell_word(folder) + " && timeout 120 env -i";
  for (const char *kept : {"ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"}) {
    if (const char *value = std::getenv(kept)) line += shell_word(std::string(kept) + '=' + value);
  }
  Environment settings = environment;
  std::string &libraries = settings["LD_LIBRARY_PATH"];
  libraries += (libraries.empty() ? "" : ":") + library_path();
  for (const auto &[name, value] : settings)
    line += shell_word(name) + "=" + shell_word(value).substr(1);
  for (const std::string &word : command) line += shell_word(word);
  FILE *pipe = popen((line + " 2>&1").c_str(), "r");
  if (pipe == nullptr) throw std::runtime_error("cannot run " + line);
  std::string output;
  for (int c = std::fgetc(pipe); c != EOF; c = std::fgetc(pipe)) output += static_cast<char>(c);
  const int status = pclose(pipe);
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          .output = output};
}

Outcome run_hidden(const std::string &test_case, const Environment &environment) {
  Outcome outcome = run({fs::read_symlink("/proc/self/exe"), test_case}, environment);
  if (outcome.output.find("All tests passed") == std::string::npos) outcome.status |= 1;
  return outcome;
}

Environment on_backend(const std::string &name, Environment more) {
  more.insert({{"FERRY_BACKEND", name}, {"FERRY_VERIFY", "off"}, {"FERRY_GPU_FFT", "vendor"}});
  more.emplace("FERRY_PLUGIN_PATH", built("core/ferry"));
  return more;
}

std::vector<std::string> backends_without_hardware() {
  if (fs::exists(built("core/ferry/ferry-sim.so"))) return {"host", "sim"};
  return {"host"};
}

std::string query_json(const fs::path &file, const std::string &expression) {
  const Outcome outcome =
      run({FERRY_PYTHON, "-c",
           "import json, sys; doc = json.load(open(sys.argv[1], encoding='utf-8')); print(ascii(" +
               expression + "), end='')",
           file});
  if (outcome.status != 0) throw std::runtime_error(outcome.output);
  return outcome.output;
}

double number_after(const Outcome &outcome, const std::string &label) {
  const size_t at = outcome.output.find(label);
  if (outcome.status != 0 || at == std::string::npos) {
    throw std::runtime_error("no \"" + label + "\" from a clean run in: " + outcome.output);
  }
  return std::stod(outcome.output.substr(at + label.size()));
}

fs::path built(const std::string &relative) {
  return fs::path(FERRY_BUILD_ROOT) / relative;
}

fs::path source(const std::string &relative) {
  return fs::path(FERRY_SOURCE_ROOT) / relative;
}

std::string read_file(const fs::path &path) {
  std::ostringstream content;
  content << std::ifstream(path).rdbuf();
  return content.str();
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = fs::temp_directory_path() / "ferry-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string TemporaryFolder::write(const std::string &name, const std::string &content) const {
  std::ofstream(path_ / name) << content;
  return path_ / name;
}

}  // namespace ferry::test
