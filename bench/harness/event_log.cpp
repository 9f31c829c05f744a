#include "heed/heed.h"

extern "C" {
#include "harness/agreement.h"
#include "harness/event_log.h"
#include "utility/host.h"
}

#include <algorithm>
#include <tuple>
#include <vector>

/// From the top, an entry has 20 bits of observer, 24 of entity, 15 of tick, two bands, and whether rounding may
/// explain it. So sorting puts each pair's events together and in order.
struct event_log {
    std::vector<uint64_t> entries;
};

namespace {

constexpr int OBSERVER_SHIFT = 44, ENTITY_SHIFT = 20, TICK_SHIFT = 5;

} // namespace

event_log* make_event_log() {
    return new event_log;
}

void free_event_log(event_log* record) {
    delete record;
}

void log_event(event_log* record, const server_scene* scene, pair_event event) {
    const heed_sphere* spheres = scene->entities.spheres;
    double distance = distance_to_sphere(spheres[event.observer].center, spheres[event.entity]);
    record->entries.push_back(uint64_t{event.observer} << OBSERVER_SHIFT | uint64_t{event.entity} << ENTITY_SHIFT |
                              scene->tick << TICK_SHIFT | event.previous_band << 3 | event.band << 1 |
                              is_near_threshold(&scene->entities, distance));
}

void check_logs_agree(const char* benchmark_name, event_log* a, event_log* b) {
    for (event_log* record : {a, b}) {
        std::ranges::sort(record->entries);
    }
    auto left = a->entries.begin(), left_end = a->entries.end(), right = b->entries.begin(),
         right_end = b->entries.end();
    for (size_t diverged_count = 1;; diverged_count++) {
        std::tie(left, right) = std::mismatch(left, left_end, right, right_end);
        if (left == left_end && right == right_end) {
            return;
        }
        uint64_t first = std::min(left == left_end ? UINT64_MAX : *left, right == right_end ? UINT64_MAX : *right);
        if ((first & 1) == 0) {
            exit_with_message("%s: the implementations disagree on observer %u and entity %u in tick %u",
                              benchmark_name, static_cast<unsigned>(first >> OBSERVER_SHIFT),
                              static_cast<unsigned>(first >> ENTITY_SHIFT & 0xFFFFFF),
                              static_cast<unsigned>(first >> TICK_SHIFT & 0x7FFF));
        }
        if (diverged_count > a->entries.size() / 500) {
            exit_with_message("%s: the implementations round too many pairs differently", benchmark_name);
        }
        uint64_t next_pair = ((first >> ENTITY_SHIFT) + 1) << ENTITY_SHIFT;
        left = std::lower_bound(left, left_end, next_pair);
        right = std::lower_bound(right, right_end, next_pair);
    }
}
