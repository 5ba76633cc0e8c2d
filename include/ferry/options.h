/* The options of a plan. They go in the `flags` of its descriptor. */
#ifndef FERRY_OPTIONS_H
#define FERRY_OPTIONS_H

/* The options. Combine them with `|`. */
enum {
  /* Every array of a call holds floats in place of doubles, and needs alignment to 4 bytes only.
   * Scales and weights stay double. */
  FERRY_SINGLE = 1,
  /* The host backend runs this plan, whichever backend was chosen. Arrays in device memory are
   * still accepted, and are copied. */
  FERRY_ON_HOST = 2,
  /* For a map alone. The list may hold both G and -G: a cell may be one entry's index and another's
   * mirror. Scatter gives each cell half the sum of what lands on it, which is the list's Hermitian
   * part. Without this flag, a cell that two entries name is an error. */
  FERRY_MAP_AVERAGE = 4,
  /* Another name for FERRY_SINGLE. */
  FERRY_MAP_SINGLE = FERRY_SINGLE
};

#endif
