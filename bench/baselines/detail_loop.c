// The loop culls a chunk of objects, sizes the visible ones in a vector pass while they are in cache, and finds each
// one's row with one vector comparison. Every row has capacity for all objects, so nothing is counted first or copied.
#include "baselines/detail_loop.h"
#include "baselines/culling.h"
#include "utility/host.h"

#include <stdlib.h>
#include <string.h>
#ifdef __AVX__
#include <immintrin.h>
#endif

enum {
    CHUNK = 4 * BLOCK,
    ALL_ROWS = LOOP_MAX_TABLES * LOOP_ROWS,
};

struct detail_loop {
    /// By table and history, the sizes at which an object passes to the next row.
    alignas(32) float limits[LOOP_MAX_TABLES][LOOP_MAX_LEVELS + 1][LOOP_UNDRAWN_ROW];
    /// Objects fade out from the first distance to the second.
    float fade_distances[LOOP_MAX_TABLES], max_distances[LOOP_MAX_TABLES];
    uint32_t level_counts[LOOP_MAX_TABLES];
    /// A fade is the first less the second times the size.
    float fade_lines[ALL_ROWS][2];
    uint32_t ends[ALL_ROWS];
    uint32_t row_capacity;
    const field* scene;
    const uint16_t* object_tables;
    /// Null, or LOOP_MAX_LEVELS less each object's last level, which makes 0 stand for none.
    uint8_t* histories;
    uint32_t* indices;
    float* fades;
};

static void precompute_table(detail_loop* loop, size_t index, const heed_detail_table* table) {
    loop->max_distances[index] = table->max_distance > 0 ? table->max_distance : INFINITY;
    loop->fade_distances[index] = loop->max_distances[index] / (1 + table->fade);
    loop->level_counts[index] = table->level_count;
    for (size_t history = 0; history <= LOOP_MAX_LEVELS; history++) {
        for (size_t level = 0, source = 0; level < LOOP_MAX_LEVELS; level++) {
            bool exists = level < table->level_count;
            source = exists ? level : source;
            float size = table->sizes[source] * (source + history >= LOOP_MAX_LEVELS ? 1 - table->hysteresis : 1);
            loop->limits[index][history][2 * level] = exists ? size * (1 + table->fade) : size;
            loop->limits[index][history][2 * level + 1] = size;
        }
    }
    for (size_t level = 0; level < table->level_count && table->fade > 0; level++) {
        float* line = loop->fade_lines[index * LOOP_ROWS + 2 * level + 1];
        line[0] = (1 + table->fade) / table->fade;
        line[1] = 1 / (table->sizes[level] * table->fade);
    }
}

detail_loop* make_detail_loop(const field* scene, const heed_detail_table* tables, uint32_t table_count,
                              const uint16_t* object_tables, bool has_history) {
    detail_loop* loop = allocate_blocks(1, sizeof *loop);
    loop->scene = scene;
    loop->object_tables = object_tables;
    loop->histories = has_history ? allocate_blocks(scene->count + CHUNK, 1) : nullptr;
    // An odd number of cache lines keeps the rows in different sets of the cache.
    loop->row_capacity = ((scene->count / 16 + 1) | 1) * 16;
    loop->indices = allocate_zeroed((size_t)loop->row_capacity * ALL_ROWS, sizeof *loop->indices);
    loop->fades = allocate_zeroed((size_t)loop->row_capacity * ALL_ROWS, sizeof *loop->fades);
    for (uint32_t i = 0; i < table_count; i++) {
        precompute_table(loop, i, &tables[i]);
    }
    return loop;
}

void free_detail_loop(detail_loop* loop) {
    free(loop->histories);
    free(loop->indices);
    free(loop->fades);
    free(loop);
}

static inline uint32_t count_above(const float* limits, float size) {
#ifdef __AVX__
    __m256 is_above = _mm256_cmp_ps(_mm256_load_ps(limits), _mm256_set1_ps(size), _CMP_GT_OQ);
    return (uint32_t)__builtin_popcount((uint32_t)_mm256_movemask_ps(is_above));
#else
    uint32_t count = 0;
    for (int i = 0; i < LOOP_UNDRAWN_ROW; i++) {
        count += limits[i] > size;
    }
    return count;
#endif
}

/// Advances an object through its remaining levels as it nears its draw distance, and returns its new row.
static uint32_t fade_by_distance(const detail_loop* loop, uint32_t table, float distance, uint32_t row, float* fade) {
    float start = loop->fade_distances[table], progress = (distance - start) / (loop->max_distances[table] - start);
    uint32_t level = row / 2, level_count = loop->level_counts[table];
    float position = (float)level + *fade;
    position += progress * ((float)level_count - position);
    level = position < (float)level_count ? (uint32_t)position : level_count - 1;
    *fade = position - (float)level;
    return 2 * level + 1;
}

static inline __attribute__((always_inline)) void list_chunk(detail_loop* restrict loop, const camera_pose* camera,
                                                             uint32_t first, uint32_t count, bool has_history) {
    const heed_sphere* spheres = loop->scene->spheres + first;
    const uint16_t* tables = loop->object_tables + first;
    for (size_t i = 0; i < count; i += 64 / sizeof *tables) {
        __builtin_prefetch(tables + i);
    }
    alignas(64) uint32_t visible[CHUNK + 8];
    size_t visible_count = vector_cull_spheres(spheres, count, camera, visible);

    alignas(64) heed_sphere packed[CHUNK + 16];
    for (size_t i = 0; i < visible_count; i++) {
        packed[i] = spheres[visible[i]];
    }
    memset(packed + visible_count, 0, 16 * sizeof *packed);
    const heed_vec3 eye = camera->view.reference;
    const float factor = 1 / camera->view.camera.lens.tan_top;
    alignas(64) float distances[CHUNK], sizes[CHUNK];
    for (size_t i = 0; i < (visible_count + 15) / 16 * 16; i++) {
        float distance = sqrtf(squared_distance(eye, packed[i].center.x, packed[i].center.y, packed[i].center.z));
        sizes[i] = packed[i].radius * factor / distance;
        distances[i] = distance - packed[i].radius;
    }

    alignas(64) uint8_t last[CHUNK];
    uint8_t* restrict histories = has_history ? loop->histories + first : nullptr;
    if (has_history) {
        memcpy(last, histories, CHUNK);
        memset(histories, 0, CHUNK);
    }
    uint32_t* restrict indices = loop->indices;
    float* restrict fades = loop->fades;
    for (size_t i = 0; i < visible_count; i++) {
        uint32_t object = visible[i], table = tables[object];
        uint32_t row = count_above(loop->limits[table][has_history ? last[object] : 0], sizes[i]);
        if (has_history) {
            histories[object] = (uint8_t)(LOOP_MAX_LEVELS - row / 2);
        }
        // Masks keep the compiler from branching. The fades of steady objects all go to index 0, which stays in cache.
        row += (LOOP_UNDRAWN_ROW - row) & -(uint32_t)(distances[i] > loop->max_distances[table]);
        const float* line = loop->fade_lines[table * LOOP_ROWS + row];
        float fade = line[0] - line[1] * sizes[i];
        if (__builtin_expect((row != LOOP_UNDRAWN_ROW) & (distances[i] > loop->fade_distances[table]), false)) {
            row = fade_by_distance(loop, table, distances[i], row, &fade);
        }
        uint32_t at = loop->ends[table * LOOP_ROWS + row]++;
        indices[at] = first + object;
        fades[at & -(row & 1)] = fade;
    }
}

void run_detail_loop(void* loop, const camera_pose* camera) {
    detail_loop* self = loop;
    for (uint32_t row = 0; row < ALL_ROWS; row++) {
        self->ends[row] = row * self->row_capacity;
    }
    for (uint32_t first = 0; first < self->scene->count; first += CHUNK) {
        uint32_t count = self->scene->count - first < CHUNK ? self->scene->count - first : CHUNK;
        if (self->histories != nullptr) {
            list_chunk(self, camera, first, count, true);
        } else {
            list_chunk(self, camera, first, count, false);
        }
    }
}

loop_batch get_loop_batch(const detail_loop* loop, uint32_t table, uint32_t row) {
    uint32_t index = table * LOOP_ROWS + row, first = index * loop->row_capacity;
    return (loop_batch){loop->indices + first, loop->fades + first, loop->ends[index] - first};
}
