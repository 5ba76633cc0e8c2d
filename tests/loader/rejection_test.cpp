#include "loader/cast.hpp"

using namespace ferry::test;

namespace {

// Named alone it is an error with the reason; in a list or under auto it is passed over.
void require_rejected(const Cast &cast, const std::string &name, const std::string &reason) {
  CAPTURE(name);
  require_error(cast.run(name), {"FERRY_BACKEND=" + name + ": ", reason, "Usable here: host"});
  require_backend(cast.run(name + ",host"), "host");
  require_backend(cast.run("auto"), "host");
  require_words(cast.run(name + ",host", {{"FERRY_LOG", "info"}}).output, {"rejected", reason});
}

}  // namespace

TEST_CASE("each faulty plugin is rejected with its reason", "[loader]") {
  const std::map<std::string, std::string> reasons{
      {"nextmajor", "has plugin ABI 4, not 3"},
      {"lastmajor", "has plugin ABI 2, not 3; rebuild it"},
      {"shorttable", "its table's struct_size is 80"},
      {"nullentry", "returns null"},
      {"stump", "lacks probe or activate"},
      {"nodevice", "no card in this node"},
      {"olddriver", "the driver is too old"},
      {"mute", "gave no reason"},
      {"nostart", "the card is busy"},
      {"notable", "gave no table"},
      {"eager", "may not use it from probe or activate"},
      {"halfgroup", "range group lacks pop"},
      {"shortgroup", "range group's struct_size is 24"},
      {"devicesonly", "needs allocation, memory and stream groups"}};
  for (const auto &[role, reason] : reasons) require_rejected({role}, role, reason);
}

TEST_CASE("files that are no plugin are rejected with their reason", "[loader]") {
  const Cast cast;
  cast.add("libvendor.so", "ferry-nosymbol.so");
  cast.add("needy.so", "ferry-needy.so");
  cast.folder.write("ferry-text.so", std::string(200, 'x'));
  cast.folder.write("ferry-empty.so", "");
  cast.folder.write("ferry-cut.so", read_file(built("tests/plugins/actor.so")).substr(0, 5000));
  std::filesystem::create_directory(cast.folder.path() / "ferry-folder.so");
  std::filesystem::create_symlink("nowhere", cast.folder.path() / "ferry-dangling.so");
  require_rejected(cast, "nosymbol", "does not export ferry_plugin_entry");
  require_rejected(cast, "needy", "libvendor.so.99: cannot open shared object file");
  require_rejected(cast, "text", "invalid ELF header");
  require_rejected(cast, "empty", "file too short");
  require_rejected(cast, "cut", "is truncated");
  require_rejected(cast, "folder", "is not a regular file");
  require_rejected(cast, "dangling", "is not a regular file");
}

TEST_CASE("the core says when it composes or stages", "[loader]") {
  const Cast cast{"ranges"};
  const Environment verbose{{"FERRY_LOG", "info"}, {"FERRY_PLUGIN_PATH", built("tests/plugins")}};
  require_words(cast.run("composed", verbose).output, {"goes to the backend's FFT and map"});
  Environment untried = verbose;
  untried.insert({"FERRY_VERIFY", "off"});
  require_words(cast.run("declines", untried).output,
                {"takes no ferry_pw_desc", "composing", "staging an FFT through the host",
                 "staging scatter and gather through the host"});
  CHECK(!mentions(cast.run("ranges", {{"FERRY_LOG", "info"}}), "composing"));
}
