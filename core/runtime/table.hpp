// Laying a plugin's groups over those beneath.
#pragma once

#include "ferry/plugin.h"
#include "host/backend.hpp"

namespace ferry::core {

// The groups that are in force, and what the plugin of each has declared.
struct Stack {
  // FERRY_TAKES_ constants, by group.
  struct Options {
    uint64_t fft;
    uint64_t map;
    uint64_t pw;
    uint64_t halves;
    uint64_t pointwise;
  };

  const ferry_table *table;  // it lasts as long as the process, because the next layer may keep it
  const ferry_operator_group *operators;
  const ferry_pointwise_group *pointwise;
  Options options;
  const host::PartialGroup *partial;  // null once a plugin has replaced the FFT or the maps
};

const Stack &host_stack();

// Throws if a group is incomplete. `declared` may be null.
Stack overlay(const Stack &beneath, const ferry_table *layer, const ferry_capabilities *declared);

}  // namespace ferry::core
