// What JavaScript needs beside the C API: memory, instances, and times by pointer, which avoids BigInt.
#pragma once

#include "heed/heed.h"

HEED_API void* heed_js_allocate(size_t size);
HEED_API void heed_js_release(void* memory);

/// Writes the bounds of one box under each transform and then under `parent`.
HEED_API void heed_js_transform_boxes(const heed_box* box, const heed_mat4* transforms, const heed_mat4* parent,
                                      uint32_t count, heed_box* results);

/// The boxes of one mesh's instances. Free it with heed_js_release.
typedef struct heed_js_instance_grid heed_js_instance_grid;

/// Returns null if there is no memory for `capacity` instances.
HEED_API heed_js_instance_grid* heed_js_instance_grid_create(uint32_t capacity);

/// Replaces the contents with `box` under each transform. One that is not affine or not finite is in every view.
HEED_API void heed_js_instance_grid_build(heed_js_instance_grid* grid, const heed_box* box, const heed_mat4* transforms,
                                          uint32_t count);

/// Marks the instances that `view` sees.
HEED_API heed_result heed_js_instance_grid_mark(heed_js_instance_grid* grid, const heed_view* view);

/// Lists the marked instances below `count` in ascending order, clears all marks, and returns the list's length.
HEED_API uint32_t heed_js_instance_grid_collect(heed_js_instance_grid* grid, uint32_t count);

/// That list, until the next build or mark.
HEED_API const uint32_t* heed_js_instance_grid_get_indices(const heed_js_instance_grid* grid);

/// Copies `items[indices[i]]` to `results[i]`, for `count` items of `item_size` floats.
HEED_API void heed_js_gather(const float* items, uint32_t item_size, const uint32_t* indices, uint32_t count,
                             float* results);

HEED_API heed_result heed_js_scheduler_update(heed_scheduler* scheduler, const uint64_t* frame_ns);
HEED_API heed_result heed_js_scheduler_report(heed_scheduler* scheduler, const uint64_t* work_ns);
HEED_API heed_result heed_js_budget_update(heed_budget* budget, const uint64_t* frame_ns);
HEED_API heed_result heed_js_budget_report(heed_budget* budget, uint32_t channel, const uint64_t* work_ns);
HEED_API heed_result heed_js_budget_set_floors(heed_budget* budget, uint32_t channel, const heed_object_id* ids,
                                               uint32_t count, uint32_t tier, const uint64_t* duration_ns);
HEED_API heed_result heed_js_budget_set_soft_floors(heed_budget* budget, uint32_t channel, const heed_object_id* ids,
                                                    uint32_t count, uint32_t tier, const uint64_t* duration_ns);
HEED_API heed_result heed_js_budget_update_with_real_time(heed_budget* budget, const uint64_t* game_ns,
                                                          const uint64_t* real_ns);
HEED_API heed_result heed_js_budget_report_tier(heed_budget* budget, uint32_t channel, uint32_t tier,
                                                const uint64_t* work_ns);
HEED_API heed_result heed_js_budget_set_shared_cap(heed_budget* budget, const uint64_t* max_ns);
HEED_API heed_result heed_js_throttle_update(heed_throttle* throttle, const heed_view* view, const heed_sphere* spheres,
                                             uint32_t count, const uint64_t* frame_ns);
HEED_API heed_result heed_js_draw_list_set_frame_time(heed_draw_list* list, const uint64_t* frame_ns);
