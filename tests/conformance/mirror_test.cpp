#include <numeric>

#include "support/array.hpp"
#include "support/catch.hpp"

using namespace ferry::test;

namespace {

using Mirror = ferry::Mirror<int>;

std::vector<int> contents(std::span<const int> side) {
  std::vector<int> values(side.size());
  ferry::copy(side, values);
  return values;
}

bool is_one_block(const Mirror &mirror) {
  return mirror.host().data() == mirror.device().data();
}

}  // namespace

TEST_CASE("a mirror's sides are of the right kinds", "[mirror]") {
  const Mirror mirror(0);
  ferry_memtype host = -1;
  ferry_memtype device = -1;
  require_success(ferry_memtype_of(mirror.host().data(), &host));
  require_success(ferry_memtype_of(mirror.device().data(), &device));
  CHECK(mirror.host().data() != nullptr);
  if (memtypes().size() == 1) {
    CHECK(is_one_block(mirror));
  } else if (std::getenv("FERRY_UNIFIED") != nullptr) {
    CHECK((is_one_block(mirror) && host == FERRY_MEMORY_UNIFIED));
  } else {
    CHECK((host == FERRY_MEMORY_PINNED && device == FERRY_MEMORY_DEVICE));
  }
}

TEST_CASE("any range of a mirror goes up and down", "[mirror]") {
  const Mirror mirror(6);
  const ferry::Stream stream;
  std::iota(mirror.host().begin(), mirror.host().end(), 1);
  mirror.upload();
  CHECK(contents(mirror.device()) == std::vector{1, 2, 3, 4, 5, 6});
  std::ranges::fill(mirror.host(), 0);
  mirror.upload(1, 2, stream);
  mirror.download(2, 3, stream);
  mirror.download(6, 0, stream);
  stream.synchronize();
  // In one block, the fill has cleared both sides, and the copies must change nothing.
  const std::vector<int> cleared(6);
  CHECK(contents(mirror.device()) ==
        (is_one_block(mirror) ? cleared : std::vector{1, 0, 0, 4, 5, 6}));
  CHECK(contents(mirror.host()) ==
        (is_one_block(mirror) ? cleared : std::vector{0, 0, 0, 4, 5, 0}));
}

TEST_CASE("resizing a mirror keeps its contents, and its storage within the capacity", "[mirror]") {
  Mirror mirror(4);
  const ferry::Stream stream;
  const int *const storage = mirror.device().data();
  mirror.resize(0);
  mirror.resize(4);
  CHECK(mirror.device().data() == storage);
  std::iota(mirror.host().begin(), mirror.host().end(), 1);
  mirror.upload(stream);
  mirror.resize(100000);
  CHECK(mirror.size() == 100000);
  CHECK(contents(mirror.host().first(4)) == std::vector{1, 2, 3, 4});
  CHECK(contents(mirror.device().first(4)) == std::vector{1, 2, 3, 4});
}

TEST_CASE("a refused copy or resize leaves a mirror whole", "[mirror]") {
  const Mirror mirror(2);
  std::ranges::fill(mirror.host(), 7);
  mirror.upload();
  require_refused(ferry_mirror_upload(mirror.get(), 4, 5, nullptr),
                  {"5 bytes from offset 4", "of 8"});
  require_refused(ferry_mirror_download(mirror.get(), 9, 0, nullptr), {"offset 9"});
  require_refused(ferry_mirror_download(mirror.get(), 4, SIZE_MAX, nullptr), {"pass the end"});
  require_refused(ferry_mirror_upload(nullptr, 0, 0, nullptr), {"mirror is null"});
  require_refused(ferry_mirror_resize(mirror.get(), SIZE_MAX), {"2^48"}, FERRY_OUT_OF_MEMORY);
  CHECK(contents(mirror.host()) == std::vector{7, 7});
  CHECK(contents(mirror.device()) == std::vector{7, 7});
}
