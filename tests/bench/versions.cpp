#include <dlfcn.h>
#include <fftw3.h>
#include <fmt/format.h>

#include "bench/sections.hpp"

#ifdef FERRY_BENCH_MKL
#include <mkl_service.h>
#endif

namespace ferry::bench {

// FFTW's version names its instruction sets. MKL answers to FFTW's names too, so the file shows
// which one was linked.
std::string describe_peers() {
  Dl_info library{};
  dladdr(dlsym(RTLD_DEFAULT, "fftw_execute"), &library);
  std::string text =
      fmt::format("{}, from {}", static_cast<const char *>(fftw_version), library.dli_fname);
#ifdef FERRY_BENCH_SPFFT
  text += "; SpFFT " FERRY_BENCH_SPFFT_VERSION ", on that FFTW";
#endif
#ifdef FERRY_BENCH_MKL
  MKLVersion mkl{};
  mkl_get_version(&mkl);
  text += fmt::format("; MKL {}.{}, on its path for {}", mkl.MajorVersion, mkl.UpdateVersion,
                      mkl.Processor);
#endif
  return text;
}

}  // namespace ferry::bench
