// The manual shows only code that the tests compile, and links only to files and headings that
// exist.
#include <cctype>
#include <regex>
#include <set>
#include <sstream>

#include "support/catch.hpp"

using namespace ferry::test;
namespace fs = std::filesystem;

namespace {

std::vector<fs::path> pages() {
  std::vector<fs::path> all{source("README.md")};
  for (const auto &file : fs::directory_iterator(source("docs"))) {
    if (file.path().extension() == ".md") all.push_back(file);
  }
  return all;
}

std::string without_spaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

// A heading's anchor is its words in lower case, with hyphens between them.
std::set<std::string> anchors_of(const fs::path &page) {
  std::set<std::string> anchors;
  std::istringstream text(read_file(page));
  for (std::string line; std::getline(text, line);) {
    if (!line.starts_with('#')) continue;
    std::string anchor;
    for (const unsigned char letter : line.substr(line.find(' ') + 1)) {
      if (letter == ' ' || letter == '-') anchor += '-';
      if (std::isalnum(letter) != 0 || letter == '_')
        anchor += static_cast<char>(std::tolower(letter));
    }
    anchors.insert(anchor);
  }
  return anchors;
}

}  // namespace

TEST_CASE("each block of code in the manual is part of a compiled file", "[manual]") {
  std::string compiled;
  for (const char *folder : {"examples", "tests/packaging/consumer"}) {
    for (const auto &file : fs::recursive_directory_iterator(source(folder))) {
      if (file.is_regular_file()) compiled += without_spaces(read_file(file));
    }
  }
  int blocks = 0;
  for (const fs::path &page : pages()) {
    std::istringstream text(read_file(page));
    for (std::string line; std::getline(text, line);) {
      if (!line.starts_with("```") || line == "```" || line == "```sh") continue;
      std::string block;
      while (std::getline(text, line) && line != "```") block += line + '\n';
      INFO(page << " shows:\n" << block);
      const bool is_compiled = compiled.find(without_spaces(block)) != std::string::npos;
      CHECK(is_compiled);
      ++blocks;
    }
  }
  CHECK(blocks > 0);
}

TEST_CASE("the manual's links lead somewhere", "[manual]") {
  const std::regex link(R"(\]\(([^)#:]*)(?:#([^)]*))?\))");
  for (const fs::path &page : pages()) {
    const std::string text = read_file(page);
    for (std::sregex_iterator at(text.begin(), text.end(), link), end; at != end; ++at) {
      INFO(page << " links to " << at->str(0));
      const fs::path target = at->length(1) == 0 ? page : page.parent_path() / at->str(1);
      CHECK(exists(target));
      if (at->length(2) > 0 && exists(target)) CHECK(anchors_of(target).contains(at->str(2)));
    }
  }
}
