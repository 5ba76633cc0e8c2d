/* Options that every kind of plan takes in its descriptor's `flags`. Combine them with `|`. */
#ifndef FERRY_OPTIONS_H
#define FERRY_OPTIONS_H

enum {
  /* Every array of a call holds floats in place of doubles, and needs alignment to 4 bytes only.
   * Scales and weights stay double. A map takes FERRY_MAP_SINGLE instead. */
  FERRY_SINGLE = 1,
  /* The host backend runs this plan, whichever backend was chosen. Arrays in device memory are
   * still accepted, and are copied. */
  FERRY_ON_HOST = 2
};

#endif
