/* A plugin that acts out its own file name, so that copies of it make a cast: a copy named
 * ferry-halfgroup.so offers half a group, and so on. Unless the name says otherwise it replaces
 * only the ranges, and prints its file name on each push before it passes the call down. */
#define _GNU_SOURCE /* NOLINT(*-reserved-identifier) */
#include <dlfcn.h>
#include <ferry/plugin.h>
#include <stdio.h>
#include <string.h>

#ifdef NEEDS_VENDOR
int vendor_version(void);
int (*const vendor_call)(void) = vendor_version;
#endif

static const ferry_range_group *ranges_beneath;

static const char *file_name(void) {
  Dl_info info;
  dladdr((const void *)&ranges_beneath, &info);
  return strrchr(info.dli_fname, '/') + 1;
}

static int plays(const char *role) {
  return strstr(file_name(), role) != NULL;
}

static void push(void *context, const char *name) {
  if (strcmp(name, "client") == 0) printf("push through %s\n", (const char *)context);
  ranges_beneath->push(ranges_beneath->context, name);
}

static void pop(void *context) {
  (void)context;
  ranges_beneath->pop(ranges_beneath->context);
}

static ferry_status probe(const ferry_services *services, int32_t *priority) {
  printf("probing %s\n", file_name());
  if (plays("nodevice")) return services->fail(FERRY_UNAVAILABLE, "no card in this node");
  if (plays("olddriver")) return services->fail(FERRY_FAILURE, "the driver is too old");
  if (plays("mute")) return FERRY_UNAVAILABLE;
  *priority = (plays("gpu") ? 10 : 0) + (plays("fast") ? 10 : 0);
  return FERRY_SUCCESS;
}

/* Each struct is followed by bytes that a newer plugin would fill. */
static struct {
  ferry_range_group known;
  const char *newer;
} ranges = {{sizeof(ferry_range_group), NULL, push, pop}, "unknown"};

static struct {
  ferry_table known;
  const char *newer;
} table = {{.struct_size = sizeof(ferry_table), .ranges = &ranges.known}, "unknown"};

static ferry_status activate(const ferry_services *services, const ferry_table *beneath,
                             const ferry_table **result) {
  static const ferry_fft_group not_a_group = {.struct_size = sizeof not_a_group};
  void *scratch = NULL;
  if (plays("nostart")) return services->fail(FERRY_FAILURE, "the card is busy");
  if (plays("notable")) return FERRY_SUCCESS;
  if (plays("eager")) return services->scratch_acquire(8, FERRY_MEMORY_HOST, NULL, &scratch);
  ranges_beneath = beneath->ranges;
  ranges.known.context = (void *)file_name();
  if (plays("halfgroup")) ranges.known.pop = NULL;
  if (plays("shortgroup")) ranges.known.struct_size = offsetof(ferry_range_group, pop);
  if (plays("devicesonly")) table.known.devices = beneath->devices;
  if (plays("older")) {
    table.known.struct_size = offsetof(ferry_table, fft);
    table.known.fft = &not_a_group;
  }
  if (plays("newer")) {
    ranges.known.struct_size = sizeof ranges;
    table.known.struct_size = sizeof table;
  }
  *result = &table.known;
  return FERRY_SUCCESS;
}

const ferry_plugin *ferry_plugin_entry(void) {
  static struct {
    ferry_plugin known;
    const char *newer;
  } plugin = {{sizeof(ferry_plugin), FERRY_PLUGIN_ABI_MAJOR, NULL, probe, activate, NULL},
              "unknown"};
  printf("opened %s\n", file_name());
  if (plays("nullentry")) return NULL;
  if (plays("newer")) plugin.known.struct_size = sizeof plugin;
  if (plays("stump")) plugin.known.struct_size = offsetof(ferry_plugin, activate);
  if (plays("nextmajor")) plugin.known.abi_major = FERRY_PLUGIN_ABI_MAJOR + 1;
  if (plays("loaded")) plugin.known.runtime_library = "libc.so.6";
  return &plugin.known;
}
