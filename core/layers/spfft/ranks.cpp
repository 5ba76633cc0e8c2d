#include "layers/spfft/ranks.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <filesystem>
#include <string_view>

#include "layers/spfft/errors.hpp"

namespace ferry::spfft {
namespace {

class WholeEngine : public Engine {
 public:
  explicit WholeEngine(const ferry_pw_desc &list) { check(ferry_pw_plan_create(&list, &plan_)); }
  ~WholeEngine() override { ferry_pw_plan_destroy(plan_); }
  WholeEngine(const WholeEngine &) = delete;
  WholeEngine &operator=(const WholeEngine &) = delete;

  void forward(const void *planes, void *coefficients, double scale) const override {
    check(ferry_pw_forward(plan_, planes, coefficients, scale, nullptr));
  }
  void backward(const void *coefficients, void *planes, double scale) const override {
    check(ferry_pw_backward(plan_, coefficients, planes, scale, nullptr));
  }

 private:
  ferry_pw_plan *plan_ = nullptr;
};

class OneRank : public Ranks {
 public:
  int rank() const override { return 0; }
  int size() const override { return 1; }
  Comm comm() const override { return mpi().self(); }
  std::unique_ptr<Ranks> duplicate() const override { return alone(); }
  void sum(std::span<int>) const override {}
  std::unique_ptr<Engine> plan(const ferry_pw_desc &list, int, int) const override {
    return std::make_unique<WholeEngine>(list);
  }
};

const Mpi *load_module() {
  Dl_info library{};
  dladdr(reinterpret_cast<void *>(&load_module), &library);
  const auto file =
      std::filesystem::path(library.dli_fname).replace_filename("libferry_spfft_mpi.so.3");
  void *module = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  void *entry = module != nullptr ? dlsym(module, "ferry_spfft_mpi") : nullptr;
  if (entry == nullptr) {
    fail(SPFFT_MPI_SUPPORT_ERROR,
         "a communicator needs ferry's MPI module: {}. Build ferry with -Dmpi=enabled, against "
         "this program's MPI.",
         dlerror());
  }
  return reinterpret_cast<decltype(&ferry_spfft_mpi)>(entry)();
}

}  // namespace

const Mpi &mpi() {
  static const Mpi *const module = load_module();
  return *module;
}

std::unique_ptr<Ranks> alone() {
  return std::make_unique<OneRank>();
}

// The message goes round too, since the first rank to stop may take the others with it.
void together(const Ranks &ranks, const std::function<void()> &body) {
  if (ranks.size() == 1) {
    body();
    return;
  }
  SpfftError code = SPFFT_SUCCESS;
  std::array<int, 1024> text{};
  try {
    body();
  } catch (const std::exception &error) {
    code = code_of(error);
    std::ranges::copy(std::string_view(error.what()).substr(0, text.size()), text.begin());
  }
  const std::vector<int> codes = gather(ranks, code);
  const auto first = std::ranges::find_if(codes, [](int each) { return each != SPFFT_SUCCESS; });
  if (first == codes.end()) return;
  const auto culprit = first - codes.begin();
  if (culprit != ranks.rank()) text.fill(0);
  ranks.sum(text);
  const std::string message(text.begin(), std::ranges::find(text, 0));
  throw_error(static_cast<SpfftError>(*first), fmt::format("{} (on rank {})", message, culprit));
}

std::vector<int> gather(const Ranks &ranks, int value) {
  std::vector<int> values(ranks.size());
  values[ranks.rank()] = value;
  ranks.sum(values);
  return values;
}

void require_same(const Ranks &ranks, int value, const char *name) {
  const std::vector<int> values = gather(ranks, value);
  const auto odd = std::ranges::find_if(values, [&](int each) { return each != values[0]; });
  if (odd == values.end()) return;
  fail(SPFFT_MPI_PARAMETER_MISMATCH_ERROR,
       "{} is {} on rank 0, but {} on rank {}. Pass the same on every rank.", name, values[0], *odd,
       odd - values.begin());
}

}  // namespace ferry::spfft
