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

static ferry_range_group ranges = {sizeof ranges, NULL, push, pop};
static ferry_table table = {.struct_size = sizeof table, .ranges = &ranges};

static ferry_status activate(const ferry_services *services, const ferry_table *beneath,
                             const ferry_table **result) {
  void *scratch = NULL;
  if (plays("nostart")) return services->fail(FERRY_FAILURE, "the card is busy");
  if (plays("notable")) return FERRY_SUCCESS;
  if (plays("eager")) return services->scratch_acquire(8, FERRY_MEMORY_HOST, NULL, &scratch);
  ranges_beneath = beneath->ranges;
  ranges.context = (void *)file_name();
  if (plays("halfgroup")) ranges.pop = NULL;
  if (plays("shortgroup")) ranges.struct_size = offsetof(ferry_range_group, pop);
  if (plays("devicesonly")) table.devices = beneath->devices;
  if (plays("shorttable")) table.struct_size = offsetof(ferry_table, operators);
  *result = &table;
  return FERRY_SUCCESS;
}

const ferry_plugin *ferry_plugin_entry(void) {
  static ferry_plugin plugin = {sizeof plugin, FERRY_PLUGIN_ABI_MAJOR, NULL, probe, activate};
  printf("opened %s\n", file_name());
  if (plays("nullentry")) return NULL;
  if (plays("stump")) plugin.activate = NULL;
  if (plays("lastmajor")) plugin.abi_major = FERRY_PLUGIN_ABI_MAJOR - 1;
  if (plays("nextmajor")) plugin.abi_major = FERRY_PLUGIN_ABI_MAJOR + 1;
  if (plays("loaded")) plugin.runtime_library = "libc.so.6";
  return &plugin;
}
