#include "runtime/services.hpp"

#include "host/backend.hpp"
#include "runtime/error.hpp"
#include "runtime/log.hpp"
#include "runtime/plan_settings.hpp"
#include "runtime/range.hpp"
#include "vtable/plugin_file.hpp"

namespace ferry::core {

namespace {

void note_for_plugin(const char *text) noexcept {
  guarded("a plugin's note", [&] {
    write_log(FERRY_LOG_INFO, &require(text, "text"));
    keep_plugin_note(text);
  });
}

const ferry_services offered{.struct_size = sizeof offered,
                             .host = &host::table(),
                             .fail = note_backend_failure,
                             .log = write_log,
                             .range_push = push_range,
                             .range_pop = pop_range,
                             .scratch_acquire = scratch_acquire,
                             .scratch_release = scratch_release,
                             .release_idle_memory = release_idle_memory,
                             .add_reclaimer = add_reclaimer,
                             .note = note_for_plugin,
                             .setting = setting_in_force};

}  // namespace

const ferry_services &services() {
  return offered;
}

}  // namespace ferry::core
