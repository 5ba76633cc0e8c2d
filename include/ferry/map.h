/* Scatter and gather between a box of complex cells and a list, through an index map.
 *
 *   gather:   list[g] = scale * box[index[g]], or scale * conj(box[mirror[g]]) if index[g] is -1
 *   scatter:  the box is zero, then box[index[g]]  = scale * list[g]
 *                               and box[mirror[g]] = scale * conj(list[g])
 *
 * An entry with index[g] == mirror[g] is its own mirror, and scatters its real part, once. Arrays
 * may be host or device memory, aligned as one real number is, and may not overlap. */
#ifndef FERRY_MAP_H
#define FERRY_MAP_H

#include "options.h"
#include "status.h"
#include "stream.h"

/* Describes a map. Both arrays are host memory, count cells from 0, and are not read after
 * creation. With a mirror, one of an entry's two cells may be -1 for "not in the box". That happens
 * when the box is half a spectrum. */
typedef struct ferry_map_desc {
  size_t struct_size;    /* sizeof this struct */
  int64_t cells;         /* complex values in the box */
  int64_t count;         /* complex values in the list */
  const int64_t *index;  /* the cell of each G */
  const int64_t *mirror; /* the cell of each -G, or null */
  int64_t flags;         /* the options of options.h */
} ferry_map_desc;

/* An index map, ready to run. */
typedef struct ferry_map ferry_map;

/* Makes a map on the chosen device. On failure `*map` is null. */
FERRY_API ferry_status ferry_map_create(const ferry_map_desc *desc, ferry_map **map);

/* Waits for the map's work, and destroys the map. Null is fine. */
FERRY_API void ferry_map_destroy(ferry_map *map);

/* Fills the list from the box. */
FERRY_API ferry_status ferry_gather(ferry_map *map, const void *box, void *list, double scale,
                                    ferry_stream *stream);

/* Fills the box from the list. Cells that the map does not name become zero. */
FERRY_API ferry_status ferry_scatter(ferry_map *map, const void *list, void *box, double scale,
                                     ferry_stream *stream);

#endif
