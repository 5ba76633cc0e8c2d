/* Scatter and gather between a box of complex cells and a list, through an index map.
 *
 *   gather:   list[g] = scale * box[index[g]], or scale * conj(box[mirror[g]]) if index[g] is -1
 *   scatter:  the box is zero, then box[index[g]]  = scale * list[g]
 *                               and box[mirror[g]] = scale * conj(list[g])
 *
 * An entry with index[g] == mirror[g] is its own mirror, and scatters its real part, once. Arrays
 * may be host or device memory, aligned to 8 bytes, and may not overlap. */
#ifndef FERRY_MAP_H
#define FERRY_MAP_H

#include "status.h"
#include "stream.h"

enum {
  /* The list may hold both G and -G: a cell may be one entry's index and another's mirror. Scatter
   * gives each cell half the sum of what lands on it, which is the list's Hermitian part. Without
   * this flag, a cell that two entries name is an error. */
  FERRY_MAP_AVERAGE = 1
};

/* Both arrays are host memory, zero-based, and not read after creation. With a mirror, one of an
 * entry's two cells may be -1 for "not in the box", as happens in half a spectrum. */
typedef struct ferry_map_desc {
  size_t struct_size;
  int64_t cells;         /* complex values in the box */
  int64_t count;         /* complex values in the list */
  const int64_t *index;  /* the cell of each G */
  const int64_t *mirror; /* the cell of each -G, or null */
  int64_t flags;
} ferry_map_desc;

typedef struct ferry_map ferry_map;

FERRY_API ferry_status ferry_map_create(const ferry_map_desc *desc, ferry_map **map);

/* Waits for the map's work first. Null is fine. */
FERRY_API void ferry_map_destroy(ferry_map *map);

FERRY_API ferry_status ferry_gather(ferry_map *map, const void *box, void *list, double scale,
                                    ferry_stream *stream);
FERRY_API ferry_status ferry_scatter(ferry_map *map, const void *list, void *box, double scale,
                                     ferry_stream *stream);

#endif
