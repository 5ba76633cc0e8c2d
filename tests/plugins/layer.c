/* Layers that start from a copy of the table beneath, and change one thing:
 *
 *   NO_POINTWISE  brings the same devices as a new group, and so is a device with no pointwise
 *   WRAPS         wraps the operators, and prints a line for each ferry_pw_apply
 *   SPARSE        has only the entry for ferry_pw_add_density in either group of operators
 *   SWAPS         does a backward FFT with the wrong sign
 *   COPIES        brings a pw group, and leaves the copied operators and `takes` in its table */
#include <ferry/plugin.h>
#include <stdio.h>

static const ferry_table *beneath;
static ferry_table table;

#ifdef NO_POINTWISE
static void change(void) {
  static ferry_device_group devices;
  devices = *beneath->devices;
  table.devices = &devices;
}
#endif

#ifdef WRAPS
static ferry_status apply(void *context, void *plan, void *output_plan,
                          const ferry_apply_args *args, double scale, void *stream) {
  puts("apply through the wrapper");
  return beneath->operators->apply(context, plan, output_plan, args, scale, stream);
}

static uint64_t takes(const void *group, void *plan) {
  (void)group, (void)plan;
  return FERRY_TAKES_DOUBLE | FERRY_TAKES_SINGLE;
}

static void change(void) {
  static ferry_operator_group operators;
  operators = *beneath->operators;
  operators.apply = apply;
  table.operators = &operators;
  table.takes = takes;
}
#endif

#ifdef SPARSE
static void change(void) {
  static ferry_operator_group operators = {.struct_size = sizeof operators};
  static ferry_plane_operator_group on_planes = {.struct_size = sizeof on_planes};
  operators.add_density = beneath->operators->add_density;
  on_planes.add_density = beneath->plane_operators->add_density;
  table.operators = &operators;
  table.plane_operators = &on_planes;
}
#endif

#ifdef SWAPS
static void change(void) {
  static ferry_fft_group fft;
  fft = *beneath->fft;
  fft.backward = fft.forward;
  table.fft = &fft;
  table.pw = NULL, table.halves = NULL, table.operators = NULL;
}
#endif

#ifdef COPIES
static void change(void) {
  static ferry_pw_group pw;
  pw = *beneath->pw;
  table.pw = &pw;
}
#endif

static ferry_status probe(const ferry_services *services, int32_t *priority) {
  (void)services;
  *priority = 0;
  return FERRY_SUCCESS;
}

static ferry_status activate(const ferry_services *services, const ferry_table *below,
                             const ferry_table **result) {
  (void)services;
  beneath = below;
  table = *below;
  change();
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
