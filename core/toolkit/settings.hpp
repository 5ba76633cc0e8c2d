// The one table of ferry's settings. variables.hpp reads no other, and ferry-info shows these.
#pragma once

#include <array>
#include <string_view>

namespace ferry::toolkit {

struct SettingRow {
  const char *name;
  const char *usual;  // the default as one would type it, or words for one that cannot be typed
  bool is_for_tests = false;
};

inline constexpr auto setting_rows = std::to_array<SettingRow>({
    {"FERRY_BACKEND", "auto"},
    {"FERRY_PLUGIN_PATH", ""},
    {"FERRY_DEVICE", "automatic"},
    {"FERRY_THREADS", "automatic"},
    {"FERRY_SIMD", "widest"},
    {"FERRY_POOL_LIMIT", "4G"},
    {"FERRY_UNIFIED", "off"},
    {"FERRY_VERIFY", "on"},
    {"FERRY_PLACEMENT", "auto"},
    {"FERRY_TRACE", ""},
    {"FERRY_TRACE_LIMIT", "1G"},
    {"FERRY_LOG", "warn"},
    {"FERRY_MPI_SCHEDULE", "auto"},
    {"FERRY_MPI_BAND_MEMORY", "512M"},
    {"FERRY_MPI_GPU_AWARE", "what MPI says"},
    {"FERRY_GPU_FFT", "auto"},
    {"FERRY_GPU_THREADS", "automatic"},
    {"FERRY_GPU_LINES", "automatic"},
    {"FERRY_GPU_BANDS", "64"},
    {"FERRY_GPU_RADICES", "auto"},
    {"FERRY_SIM_DEVICES", "2", true},
    {"FERRY_SIM_MEMORY", "4G", true},
    {"FERRY_SIM_FAIL", "never", true},
    {"FERRY_SIM_DEATH", "never", true},
    {"FERRY_SIM_BUSY", "off", true},
    {"FERRY_SIM_WAVE", "32", true},
    {"FERRY_SIM_SHARED_MEMORY", "64K", true},
    {"FERRY_SIM_FFT", "hipfft", true},
    {"FERRY_TEST_MOST_CELLS", "2147483647", true},
});

// A row, by its name. A name that the table lacks does not compile.
struct Setting : SettingRow {
  consteval Setting(const char *wanted) : SettingRow() {  // NOLINT(*-explicit-*)
    size_t row = 0;
    while (std::string_view(setting_rows.at(row).name) != wanted) ++row;
    static_cast<SettingRow &>(*this) = setting_rows.at(row);
  }
};

}  // namespace ferry::toolkit
