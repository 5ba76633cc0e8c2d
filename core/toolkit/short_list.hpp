// A list of any length, which takes no memory from the heap while it has its usual one.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

namespace ferry::toolkit {

template <class T, size_t usual>
class ShortList {
 public:
  ShortList() = default;
  ShortList(std::initializer_list<T> values) {
    for (const T &value : values) push_back(value);
  }

  void push_back(const T &value) {
    if (size_ == usual) many_.assign(few_.begin(), few_.end());
    size_ < usual ? void(few_[size_] = value) : many_.push_back(value);
    ++size_;
  }

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] T *begin() { return size_ > usual ? many_.data() : few_.data(); }
  [[nodiscard]] const T *begin() const { return size_ > usual ? many_.data() : few_.data(); }
  [[nodiscard]] T *end() { return begin() + size_; }
  [[nodiscard]] const T *end() const { return begin() + size_; }
  T &operator[](size_t index) { return begin()[index]; }
  const T &operator[](size_t index) const { return begin()[index]; }

  auto operator<=>(const ShortList &other) const {
    return std::lexicographical_compare_three_way(begin(), end(), other.begin(), other.end());
  }

 private:
  size_t size_ = 0;
  std::array<T, usual> few_{};
  std::vector<T> many_;
};

}  // namespace ferry::toolkit
