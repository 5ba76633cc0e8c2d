// A cache's entries, in the order of their last use. It has no lock. What leaves is handed back, so
// that its owner can destroy it outside one.
#pragma once

#include <cstddef>
#include <list>
#include <map>

namespace ferry::toolkit {

// Keys are ordered by `<`, and several entries may share one. Only `add` takes memory.
template <class Key, class Value>
class Lru {
 public:
  struct Entry;
  using Entries = std::list<Entry>;
  using Index = std::multimap<Key, typename Entries::iterator, std::less<>>;
  struct Entry {
    Value value;
    Index::iterator place;
  };

  [[nodiscard]] const Entries &newest_first() const { return entries_; }

  // The first value with this key for which suits(value), or null. It becomes the newest.
  Value *find(const auto &key, const auto &suits) {
    for (auto [next, end] = index_.equal_range(key); next != end; ++next) {
      if (!suits(next->second->value)) continue;
      entries_.splice(entries_.begin(), entries_, next->second);
      return &next->second->value;
    }
    return nullptr;
  }

  Value *find(const auto &key) {
    return find(key, [](const Value &) { return true; });
  }

  Value &add(Key key, Value value) {
    Entries one;
    one.push_back({std::move(value), {}});
    one.front().place = index_.emplace(std::move(key), one.begin());
    entries_.splice(entries_.begin(), one);
    return entries_.front().value;
  }

  // One entry with this key, or none.
  Entries take(const auto &key) {
    Entries taken;
    if (const auto found = index_.find(key); found != index_.end()) move(found->second, taken);
    return taken;
  }

  // Takes the oldest entry for as long as is_surplus(its value).
  Entries take_oldest_while(const auto &is_surplus) {
    Entries taken;
    while (!entries_.empty() && is_surplus(entries_.back().value))
      move(std::prev(entries_.end()), taken);
    return taken;
  }

  Entries take_beyond(size_t kept) {
    return take_oldest_while([&](const Value &) { return entries_.size() > kept; });
  }

 private:
  void move(Entries::iterator entry, Entries &to) {
    index_.erase(entry->place);
    to.splice(to.end(), entries_, entry);
  }

  Entries entries_;
  Index index_;
};

}  // namespace ferry::toolkit
