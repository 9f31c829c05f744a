// What draw lists are measured against: a vector loop that culls, chooses levels and groups the objects.
#pragma once

#include "scenes/field.h"

enum {
    LOOP_MAX_TABLES = 16,
    LOOP_MAX_LEVELS = 4,
    /// Row 2 * level has a table's steady objects, and the next its fading ones. The last takes what is not drawn.
    LOOP_UNDRAWN_ROW = 2 * LOOP_MAX_LEVELS,
    LOOP_ROWS = LOOP_UNDRAWN_ROW + 1,
};

typedef struct detail_loop detail_loop;

/// `object_tables` is from allocate_blocks. No table's fade may reach into the level before.
detail_loop* make_detail_loop(const field* scene, const heed_detail_table* tables, uint32_t table_count,
                              const uint16_t* object_tables, bool has_history);
void free_detail_loop(detail_loop* loop);

void run_detail_loop(void* loop, const camera_pose* camera);

typedef struct loop_batch {
    const uint32_t* indices;
    const float* fades;
    uint32_t count;
} loop_batch;

loop_batch get_loop_batch(const detail_loop* loop, uint32_t table, uint32_t row);
