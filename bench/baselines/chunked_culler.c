#include "baselines/chunked_culler.h"

#include "utility/host.h"

#include <stdlib.h>
#include <string.h>

enum {
    CHUNK_SIZE = 64,
    BUCKET_COUNT = RENDERER_TABLE_COUNT * RENDERER_LEVEL_COUNT,
};

/// Up to 64 bounds, by axis. A sphere's radius is in halves[0].
typedef struct bounds_lanes {
    alignas(64) float centers[3][CHUNK_SIZE];
    float halves[3][CHUNK_SIZE];
} bounds_lanes;

typedef struct object_chunk {
    bounds_lanes bounds;
    /// The squared distance at which each level ends, or 0 in an unused lane.
    float level_ends[RENDERER_LEVEL_COUNT][CHUNK_SIZE];
    uint32_t objects[CHUNK_SIZE], first_buckets[CHUNK_SIZE];
} object_chunk;

/// The boxes and squared draw distances of 64 chunks.
typedef struct chunk_group {
    bounds_lanes bounds;
    float ranges[CHUNK_SIZE];
} chunk_group;

struct chunked_culler {
    const renderer_scene* scene;
    /// The movers' chunks come first, and have no useful box.
    object_chunk* chunks;
    chunk_group* groups;
    uint32_t chunk_count;
    uint32_t *unsorted_objects, *unsorted_buckets, *sorted[RENDERER_VIEW_COUNT];
    uint32_t starts[RENDERER_VIEW_COUNT][BUCKET_COUNT + 1];
};

static void store_box(bounds_lanes* lanes, size_t lane, heed_box box) {
    const float min[] = {box.min.x, box.min.y, box.min.z}, max[] = {box.max.x, box.max.y, box.max.z};
    for (size_t axis = 0; axis < 3; axis++) {
        lanes->centers[axis][lane] = (min[axis] + max[axis]) / 2;
        lanes->halves[axis][lane] = (max[axis] - min[axis]) / 2;
    }
}

static void store_center(bounds_lanes* lanes, size_t lane, heed_vec3 center) {
    lanes->centers[0][lane] = center.x;
    lanes->centers[1][lane] = center.y;
    lanes->centers[2][lane] = center.z;
}

// ---- Building ----

/// The size class, the Morton code and the object's index.
static uint64_t make_sort_key(const field* objects, uint32_t index) {
    heed_sphere sphere = objects->spheres[index];
    uint32_t x = (uint32_t)(4096 * (1 + sphere.center.x / objects->side));
    uint32_t z = (uint32_t)(4096 * (1 + sphere.center.z / objects->side));
    uint64_t key = (uint64_t)((sphere.radius > 1) + (sphere.radius > 4)) << 26;
    for (uint32_t bit = 0; bit < 13; bit++) {
        key |= ((x >> bit & 1) + 2 * (z >> bit & 1)) << 2 * bit;
    }
    return key << 32 | index;
}

static int compare_sort_keys(const void* a, const void* b) {
    uint64_t first = *(const uint64_t*)a, second = *(const uint64_t*)b;
    return (first > second) - (first < second);
}

static void append_chunk(chunked_culler* self, const uint64_t* keys, uint32_t count, bool has_movers) {
    const renderer_scene* scene = self->scene;
    uint32_t index = self->chunk_count++;
    object_chunk* chunk = &self->chunks[index];
    chunk_group* group = &self->groups[index / CHUNK_SIZE];
    heed_box bounds = heed_box_from_sphere(scene->objects.spheres[(uint32_t)keys[0]]);
    for (size_t lane = 0; lane < count && lane < CHUNK_SIZE; lane++) {
        uint32_t object = chunk->objects[lane] = (uint32_t)keys[lane], table = scene->table_indices[object];
        heed_sphere sphere = scene->objects.spheres[object];
        heed_box box = scene->boxes != nullptr ? scene->boxes[object] : heed_box_from_sphere(sphere);
        store_box(&chunk->bounds, lane, box);
        bounds = heed_box_merge(bounds, box);
        chunk->first_buckets[lane] = table * RENDERER_LEVEL_COUNT;
        for (size_t level = 0; level < RENDERER_LEVEL_COUNT; level++) {
            float end = sphere.radius / (scene->tables[table].sizes[level] * scene->views[0].camera.lens.tan_top);
            chunk->level_ends[level][lane] = end * end;
            group->ranges[index % CHUNK_SIZE] = fmaxf(group->ranges[index % CHUNK_SIZE], end * end);
        }
    }
    store_box(&group->bounds, index % CHUNK_SIZE,
              has_movers ? (heed_box){{-1e9f, -1e9f, -1e9f}, {1e9f, 1e9f, 1e9f}} : bounds);
}

chunked_culler* create_chunked_culler(const renderer_scene* scene) {
    const field* objects = &scene->objects;
    uint32_t count = objects->count, mover_count = objects->mover_count, max_chunk_count = count / CHUNK_SIZE + 2;
    chunked_culler* self = allocate_zeroed(1, sizeof *self);
    self->scene = scene;
    self->chunks = allocate_blocks(max_chunk_count, sizeof *self->chunks);
    self->groups = allocate_blocks(max_chunk_count / CHUNK_SIZE + 1, sizeof *self->groups);
    self->unsorted_objects = allocate_zeroed(count, sizeof(uint32_t));
    self->unsorted_buckets = allocate_zeroed(count, sizeof(uint32_t));
    for (size_t view = 0; view < RENDERER_VIEW_COUNT; view++) {
        self->sorted[view] = allocate_zeroed(count, sizeof(uint32_t));
    }
    uint64_t* keys = allocate_zeroed(count, sizeof *keys);
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = i < mover_count ? i : make_sort_key(objects, i);
    }
    qsort(keys + mover_count, count - mover_count, sizeof *keys, compare_sort_keys);
    for (uint32_t first = 0; first < mover_count; first += CHUNK_SIZE) {
        append_chunk(self, keys + first, mover_count - first, true);
    }
    for (uint32_t first = mover_count; first < count; first += CHUNK_SIZE) {
        append_chunk(self, keys + first, count - first, false);
    }
    free(keys);
    return self;
}

void free_chunked_culler(chunked_culler* self) {
    for (size_t view = 0; view < RENDERER_VIEW_COUNT; view++) {
        free(self->sorted[view]);
    }
    free(self->unsorted_objects);
    free(self->unsorted_buckets);
    free(self->groups);
    free(self->chunks);
    free(self);
}

// ---- Each frame ----

[[gnu::always_inline]] static inline bool touches_frustum(const heed_frustum* frustum, const bounds_lanes* lanes,
                                                          size_t lane, bool is_box) {
    int touches = 1;
#pragma GCC unroll 6
    for (size_t i = 0; i < 6; i++) {
        heed_vec3 n = frustum->planes[i].normal;
        float extent = lanes->halves[0][lane];
        if (is_box) {
            extent = fabsf(n.x) * extent + fabsf(n.y) * lanes->halves[1][lane] + fabsf(n.z) * lanes->halves[2][lane];
        }
        float distance = frustum->planes[i].offset + n.x * lanes->centers[0][lane] + n.y * lanes->centers[1][lane] +
                         n.z * lanes->centers[2][lane];
        touches &= distance <= extent;
    }
    return touches;
}

static inline uint64_t pack_booleans(const uint8_t values[CHUNK_SIZE]) {
    uint64_t words[CHUNK_SIZE / 8], bits = 0;
    memcpy(words, values, sizeof words);
    for (size_t i = 0; i < CHUNK_SIZE / 8; i++) {
        // The product gathers the low bit of each byte in the top byte.
        bits |= words[i] * 0x0102040810204080u >> 56 << 8 * i;
    }
    return bits;
}

static uint64_t select_chunks(const chunk_group* group, heed_frustum frustum, heed_vec3 eye) {
    alignas(64) uint8_t are_selected[CHUNK_SIZE];
#pragma omp simd
    for (size_t lane = 0; lane < CHUNK_SIZE; lane++) {
        float x = fabsf(group->bounds.centers[0][lane] - eye.x) - group->bounds.halves[0][lane];
        float z = fabsf(group->bounds.centers[2][lane] - eye.z) - group->bounds.halves[2][lane];
        // (v + |v|) / 2 is v where that is positive, and otherwise 0.
        x += fabsf(x);
        z += fabsf(z);
        bool is_in_range = x * x + z * z < 4 * group->ranges[lane];
        are_selected[lane] = is_in_range & touches_frustum(&frustum, &group->bounds, lane, true);
    }
    return pack_booleans(are_selected);
}

[[gnu::always_inline]] static inline uint64_t cull_chunk(const object_chunk* chunk, const heed_frustum* frustum,
                                                         heed_vec3 eye, bool has_boxes, uint32_t* restrict buckets) {
    alignas(64) uint8_t are_drawn[CHUNK_SIZE];
#pragma omp simd
    for (size_t lane = 0; lane < CHUNK_SIZE; lane++) {
        float x = chunk->bounds.centers[0][lane] - eye.x, y = chunk->bounds.centers[1][lane] - eye.y;
        float z = chunk->bounds.centers[2][lane] - eye.z, squared = x * x + y * y + z * z;
        bool is_in_range = squared < chunk->level_ends[2][lane];
        are_drawn[lane] = is_in_range & touches_frustum(frustum, &chunk->bounds, lane, has_boxes);
        buckets[lane] = chunk->first_buckets[lane] + (squared > chunk->level_ends[0][lane]) +
                        (squared > chunk->level_ends[1][lane]);
    }
    return pack_booleans(are_drawn);
}

[[gnu::always_inline]] static inline void cull_view(chunked_culler* self, size_t view, bool has_boxes) {
    const heed_frustum frustum = self->scene->frustums[view];
    const heed_vec3 eye = self->scene->views[0].reference;
    uint32_t* restrict objects = self->unsorted_objects, * restrict buckets = self->unsorted_buckets;
    uint32_t cursors[BUCKET_COUNT] = {}, count = 0;
    for (uint32_t first = 0; first < self->chunk_count; first += CHUNK_SIZE) {
        for (uint64_t chunks = select_chunks(&self->groups[first / CHUNK_SIZE], frustum, eye); chunks != 0;
             chunks &= chunks - 1) {
            const object_chunk* chunk = &self->chunks[first + __builtin_ctzll(chunks)];
            alignas(64) uint32_t lane_buckets[CHUNK_SIZE];
            for (uint64_t lanes = cull_chunk(chunk, &frustum, eye, has_boxes, lane_buckets); lanes != 0;
                 lanes &= lanes - 1) {
                size_t lane = __builtin_ctzll(lanes);
                cursors[lane_buckets[lane]]++;
                buckets[count] = lane_buckets[lane];
                objects[count++] = chunk->objects[lane];
            }
        }
    }
    uint32_t* starts = self->starts[view];
    for (uint32_t bucket = 0, position = 0; bucket < BUCKET_COUNT; bucket++) {
        starts[bucket + 1] = position + cursors[bucket];
        cursors[bucket] = position;
        position = starts[bucket + 1];
    }
    uint32_t* restrict sorted = self->sorted[view];
    for (uint32_t i = 0; i < count; i++) {
        sorted[cursors[buckets[i]]++] = objects[i];
    }
}

void run_chunked_culler(chunked_culler* self) {
    const renderer_scene* scene = self->scene;
    for (uint32_t i = 0; i < scene->objects.mover_count; i++) {
        store_center(&self->chunks[i / CHUNK_SIZE].bounds, i % CHUNK_SIZE, scene->objects.spheres[i].center);
    }
    for (size_t view = 0; view < RENDERER_VIEW_COUNT; view++) {
        if (scene->boxes != nullptr) {
            cull_view(self, view, true);
        } else {
            cull_view(self, view, false);
        }
    }
}

uint32_t count_chunked_draws(const chunked_culler* self, uint32_t view, uint32_t table, uint32_t level) {
    const uint32_t* start = &self->starts[view][table * RENDERER_LEVEL_COUNT + level];
    return start[1] - start[0];
}
