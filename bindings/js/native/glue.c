#include "glue.h"

#include <stdlib.h>
#include <string.h>

void* heed_js_allocate(size_t size) {
    return malloc(size);
}

void heed_js_release(void* memory) {
    free(memory);
}

void heed_js_transform_boxes(const heed_box* box, const heed_mat4* transforms, const heed_mat4* parent, uint32_t count,
                             heed_box* results) {
    for (uint32_t i = 0; i < count; i++) {
        heed_mat4 transform = heed_mat4_multiply(&transforms[i], parent);
        results[i] = heed_box_transform(*box, &transform);
    }
}

void heed_js_gather(const float* items, uint32_t item_size, const uint32_t* indices, uint32_t count, float* results) {
    enum {
        MATRIX_SIZE = sizeof(heed_mat4) / sizeof(float)
    };
    for (size_t i = 0; i < count; i++) {
        const float* item = items + (size_t)indices[i] * item_size;
        // A copy of constant size is inlined, and one of variable size leaves WebAssembly.
        if (item_size == MATRIX_SIZE) {
            memcpy(results + i * MATRIX_SIZE, item, sizeof(heed_mat4));
        } else {
            for (size_t j = 0; j < item_size; j++) {
                results[i * item_size + j] = item[j];
            }
        }
    }
}

heed_result heed_js_scheduler_update(heed_scheduler* scheduler, const uint64_t* frame_ns) {
    return heed_scheduler_update(scheduler, *frame_ns);
}

heed_result heed_js_scheduler_report(heed_scheduler* scheduler, const uint64_t* work_ns) {
    return heed_scheduler_report(scheduler, *work_ns);
}

heed_result heed_js_budget_update(heed_budget* budget, const uint64_t* frame_ns) {
    return heed_budget_update(budget, *frame_ns);
}

heed_result heed_js_budget_report(heed_budget* budget, uint32_t channel, const uint64_t* work_ns) {
    return heed_budget_report(budget, channel, *work_ns);
}

heed_result heed_js_budget_set_floors(heed_budget* budget, uint32_t channel, const heed_object_id* ids, uint32_t count,
                                      uint32_t tier, const uint64_t* duration_ns) {
    return heed_budget_set_floors(budget, channel, ids, count, tier, *duration_ns);
}

heed_result heed_js_budget_set_soft_floors(heed_budget* budget, uint32_t channel, const heed_object_id* ids,
                                           uint32_t count, uint32_t tier, const uint64_t* duration_ns) {
    return heed_budget_set_soft_floors(budget, channel, ids, count, tier, *duration_ns);
}

heed_result heed_js_budget_update_with_real_time(heed_budget* budget, const uint64_t* game_ns,
                                                 const uint64_t* real_ns) {
    return heed_budget_update_with_real_time(budget, *game_ns, *real_ns);
}

heed_result heed_js_budget_report_tier(heed_budget* budget, uint32_t channel, uint32_t tier, const uint64_t* work_ns) {
    return heed_budget_report_tier(budget, channel, tier, *work_ns);
}

heed_result heed_js_budget_set_shared_cap(heed_budget* budget, const uint64_t* max_ns) {
    return heed_budget_set_shared_cap(budget, *max_ns);
}

heed_result heed_js_throttle_update(heed_throttle* throttle, const heed_view* view, const heed_sphere* spheres,
                                    uint32_t count, const uint64_t* frame_ns) {
    return heed_throttle_update(throttle, view, spheres, count, sizeof *spheres, *frame_ns);
}

heed_result heed_js_draw_list_set_frame_time(heed_draw_list* list, const uint64_t* frame_ns) {
    return heed_draw_list_set_frame_time(list, *frame_ns);
}
