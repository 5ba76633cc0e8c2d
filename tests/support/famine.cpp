#include "support/famine.hpp"

#include <dlfcn.h>

#include <new>

namespace {

thread_local int64_t allowed = -1;  // or negative for no limit
thread_local bool lasts = false;
thread_local bool struck = false;

}  // namespace

// It goes on to the usual one, so that a sanitizer's operator delete still matches.
void *operator new(size_t bytes) {  // NOLINT(*-new-delete-overloads)
  static const auto usual = reinterpret_cast<void *(*)(size_t)>(dlsym(RTLD_NEXT, "_Znwm"));
  if (allowed == 0) {
    struck = true;
    if (!lasts) allowed = -1;
    throw std::bad_alloc();
  }
  if (allowed > 0) --allowed;
  return usual(bytes);
}

namespace ferry::test {

Famine::Famine(int64_t first, bool is_lasting) {
  allowed = first;
  lasts = is_lasting;
  struck = false;
}

Famine::~Famine() {
  allowed = -1;
}

bool Famine::has_struck() {
  return struck;
}

}  // namespace ferry::test
