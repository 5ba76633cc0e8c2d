/* Replaces the FFT with the host's, under a group of its own, so that the core must compose the
 * plane-wave transforms. With DECLINES it offers every transform group, and declines every plan. */
#include <ferry/plugin.h>

static ferry_table table = {.struct_size = sizeof table};
static ferry_fft_group fft;

#ifdef DECLINES
static const ferry_services *core;

#define DECLINE(name, desc_type)                                                \
  static ferry_status name(void *context, const desc_type *desc, void **plan) { \
    (void)context, (void)desc, (void)plan;                                      \
    return core->fail(FERRY_UNSUPPORTED, "this backend takes no " #desc_type);  \
  }
DECLINE(decline_fft, ferry_fft_desc)
DECLINE(decline_map, ferry_map_desc)
DECLINE(decline_pw, ferry_pw_desc)
DECLINE(decline_planes, ferry_plane_desc)
DECLINE(decline_sticks, ferry_stick_desc)

static void decline_everything(const ferry_services *services) {
  static ferry_map_group map;
  static ferry_pw_group pw;
  static ferry_halves_group halves;
  core = services;
  map = *services->host->map;
  pw = *services->host->pw;
  halves = *services->host->halves;
  fft.create = decline_fft;
  map.create = decline_map;
  pw.create = decline_pw;
  halves.create_planes = decline_planes;
  halves.create_sticks = decline_sticks;
  table.map = &map;
  table.pw = &pw;
  table.halves = &halves;
}
#endif

#ifdef SWAPS_DIRECTIONS
/* Its complex forward transforms have the wrong sign, for the self-test to find. */
static const ferry_fft_group *host_fft;

static ferry_status create_complex_only(void *context, const ferry_fft_desc *desc, void **plan) {
  return desc->kind == FERRY_FFT_COMPLEX ? host_fft->create(context, desc, plan)
                                         : FERRY_UNSUPPORTED;
}
#endif

static ferry_status probe(const ferry_services *services, int32_t *priority) {
  (void)services;
  *priority = 0;
  return FERRY_SUCCESS;
}

static ferry_status activate(const ferry_services *services, const ferry_table *beneath,
                             const ferry_table **result) {
  fft = *(beneath->fft != NULL ? beneath : services->host)->fft;
  table.fft = &fft;
#ifdef SWAPS_DIRECTIONS
  fft.forward = services->host->fft->backward;
  fft.create = create_complex_only;
  host_fft = services->host->fft;
#endif
#ifdef DECLINES
  decline_everything(services);
#endif
  *result = &table;
  return FERRY_SUCCESS;
}

const ferry_plugin *ferry_plugin_entry(void) {
  static const ferry_plugin plugin = {.struct_size = sizeof plugin,
                                      .abi_major = FERRY_PLUGIN_ABI_MAJOR,
                                      .probe = probe,
                                      .activate = activate};
  return &plugin;
}
