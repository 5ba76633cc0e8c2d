#include "gpu/own/tuning.hpp"

#include <cmath>

#include "gpu/blocks.hpp"
#include "toolkit/variables.hpp"

namespace ferry::gpu::own {
namespace {

struct TuningSettings {
  static constexpr std::array<std::string_view, 3> radix_words{"auto", "small", "large"};

  toolkit::Lookup look_up = services().setting;
  int32_t threads = toolkit::read_integer("FERRY_GPU_THREADS", 32, vendor::most_threads, look_up);
  int32_t lines = toolkit::read_integer("FERRY_GPU_LINES", 2, 64, look_up);
  int32_t bands = toolkit::read_integer("FERRY_GPU_BANDS", 1, most_bands, look_up);
  std::string_view radices =
      radix_words[toolkit::read_choice("FERRY_GPU_RADICES", radix_words, look_up)];
};

// A block takes each pass's butterflies in rounds. This is the part of its threads' turns that have
// one.
double fill_of(const Geometry &geometry, std::span<const RadixPass> passes) {
  int32_t items = 0;
  int32_t slots = 0;
  for (const RadixPass &pass : passes) {
    const int32_t count = geometry.lines * pass.butterflies.value;
    items += count;
    slots += (count + geometry.threads - 1) / geometry.threads * geometry.threads;
  }
  return static_cast<double>(items) / slots;
}

}  // namespace

void Tuning::check_settings() {
  [[maybe_unused]] const TuningSettings settings;
}

Tuning::Tuning(Style style)
    : is_wide(style == Style::wide_tiles),
      wave(vendor::threads_in_wave()),
      shared_bytes(vendor::most_shared_bytes()) {
  const TuningSettings settings;
  prefers_small_radices = style == Style::small_radices || settings.radices == "small";
  may_be_lean = settings.radices != "large";
  if (settings.threads > 0) threads = settings.threads;
  if (settings.lines > 0) lines = settings.lines;
  bands = settings.bands;
}

// Full rounds come first. Then a multiprocessor should hold as many threads as its registers allow,
// and a tile should be whole cache lines across.
Geometry Tuning::geometry(std::span<const RadixPass> passes, size_t line_bytes,
                          bool is_lean) const {
  constexpr double full_enough = 0.9;
  constexpr std::array by_eighths{1.0, 0.86, 0.93,
                                  0.86};  // for 0, 2, 4 and 6 lines past a multiple of 8
  const double room_for_threads = is_lean ? 640 : 384;
  const auto fitting = static_cast<int32_t>(std::max<size_t>(shared_bytes / line_bytes / 2 * 2, 2));
  const int32_t most_lines = std::min(lines.value_or(32) / 2 * 2, fitting);
  const int32_t line_step = is_wide && most_lines >= 8 ? 8 : 2;
  Geometry best;
  double best_score = 0;
  for (int32_t tile = lines ? most_lines : line_step; tile <= most_lines; tile += line_step) {
    for (int32_t block = threads.value_or(is_wide ? 128 : wave);
         block <= threads.value_or(vendor::most_threads); block += wave) {
      const double fill = fill_of({block, tile}, passes);
      const auto blocks = static_cast<double>(std::min<size_t>(
          {shared_bytes / (tile * line_bytes), 32, static_cast<size_t>(room_for_threads) / block}));
      const double score = fill * (fill >= full_enough ? 1 : 0.1 * fill * fill) *
                           std::sqrt(std::max(blocks, 1.0) * block / room_for_threads) *
                           by_eighths[tile % 8 / 2];
      if (score <= best_score) continue;
      best_score = score;
      best = {block, tile};
    }
  }
  return best;
}

}  // namespace ferry::gpu::own
