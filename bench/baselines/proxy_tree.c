#include "baselines/proxy_tree.h"

#include "utility/host.h"

#include <stdlib.h>

enum {
    BUCKET_COUNT = RENDERER_TABLE_COUNT * RENDERER_LEVEL_COUNT,
    MAX_VIEW_DRAWS = 1 << 16,
};

typedef struct view_draws {
    uint32_t count;
    uint8_t buckets[MAX_VIEW_DRAWS];
    uint32_t indices[MAX_VIEW_DRAWS], sorted[MAX_VIEW_DRAWS];
} view_draws;

struct proxy_tree {
    const proxy_city* city;
    float *x, *y, *z, *radii, *min_sizes;
    heed_vec3 eye;
    float factor;
    view_draws views[RENDERER_VIEW_COUNT];
};

proxy_tree* create_proxy_tree(const proxy_city* city) {
    const renderer_scene* scene = city->scene;
    proxy_tree* self = allocate_zeroed(1, sizeof *self);
    self->city = city;
    float** columns[] = {&self->x, &self->y, &self->z, &self->radii, &self->min_sizes};
    for (size_t i = 0; i < sizeof columns / sizeof columns[0]; i++) {
        *columns[i] = allocate_blocks(scene->objects.count, sizeof(float));
    }
    for (uint32_t i = 0; i < scene->objects.count; i++) {
        heed_sphere sphere = scene->objects.spheres[i];
        self->x[i] = sphere.center.x;
        self->y[i] = sphere.center.y;
        self->z[i] = sphere.center.z;
        self->radii[i] = sphere.radius;
        self->min_sizes[i] = scene->tables[scene->table_indices[i]].sizes[RENDERER_LEVEL_COUNT - 1];
    }
    return self;
}

void free_proxy_tree(proxy_tree* self) {
    free(self->x);
    free(self->y);
    free(self->z);
    free(self->radii);
    free(self->min_sizes);
    free(self);
}

static void append_draws(proxy_tree* self, uint32_t index, float size, uint32_t views) {
    uint32_t table = self->city->scene->table_indices[index];
    const float* sizes = self->city->scene->tables[table].sizes;
    uint8_t bucket = (uint8_t)(table * RENDERER_LEVEL_COUNT + (size < sizes[0]) + (size < sizes[1]));
    for (; views != 0; views &= views - 1) {
        view_draws* draws = &self->views[__builtin_ctz(views)];
        draws->buckets[draws->count] = bucket;
        draws->indices[draws->count++] = index;
    }
}

/// Tests up to PROXY_CHILD_COUNT objects from `first` on.
static void visit_objects(proxy_tree* self, uint32_t first, uint32_t count,
                          uint32_t views) { // NOLINT(misc-no-recursion)
    const float *x = self->x + first, *y = self->y + first, *z = self->z + first, *radii = self->radii + first;
    const float* min_sizes = self->min_sizes + first;
    float sizes[PROXY_CHILD_COUNT];
    uint32_t masks[PROXY_CHILD_COUNT] = {};
    for (; views != 0; views &= views - 1) {
        const heed_frustum frustum = self->city->scene->frustums[__builtin_ctz(views)];
#pragma omp simd
        for (size_t i = 0; i < PROXY_CHILD_COUNT; i++) {
            float excess = -INFINITY;
            for (size_t side = 0; side < 6; side++) {
                heed_plane plane = frustum.planes[side];
                float distance = plane.normal.x * x[i] + plane.normal.y * y[i] + plane.normal.z * z[i] + plane.offset;
                excess = distance > excess ? distance : excess;
            }
            masks[i] |= excess <= radii[i] ? views & -views : 0;
        }
    }
    uint64_t drawn = 0;
#pragma omp simd reduction(| : drawn)
    for (size_t i = 0; i < PROXY_CHILD_COUNT; i++) {
        float dx = x[i] - self->eye.x, dy = y[i] - self->eye.y, dz = z[i] - self->eye.z;
        sizes[i] = radii[i] * self->factor / sqrtf(dx * dx + dy * dy + dz * dz);
        drawn |= (uint64_t)((masks[i] != 0) & (sizes[i] >= min_sizes[i]) & (i < count)) << i;
    }
    for (; drawn != 0; drawn &= drawn - 1) {
        uint32_t i = (uint32_t)__builtin_ctzll(drawn), index = first + i;
        if (index < self->city->proxy_count && sizes[i] >= get_switch_size(self->city, index)) {
            visit_objects(self, get_first_child(self->city, index), PROXY_CHILD_COUNT, masks[i]);
        } else {
            append_draws(self, index, sizes[i], masks[i]);
        }
    }
}

static void sort_draws(view_draws* draws) {
    uint32_t cursors[BUCKET_COUNT] = {};
    for (uint32_t i = 0; i < draws->count; i++) {
        cursors[draws->buckets[i]]++;
    }
    for (uint32_t bucket = 0, position = 0; bucket < BUCKET_COUNT; bucket++) {
        uint32_t count = cursors[bucket];
        cursors[bucket] = position;
        position += count;
    }
    for (uint32_t i = 0; i < draws->count; i++) {
        draws->sorted[cursors[draws->buckets[i]]++] = draws->indices[i];
    }
}

void run_proxy_tree(proxy_tree* self) {
    const heed_lens* lens = &self->city->scene->views[0].camera.lens;
    self->eye = lens->position;
    self->factor = 1 / lens->tan_top;
    for (size_t view = 0; view < RENDERER_VIEW_COUNT; view++) {
        self->views[view].count = 0;
    }
    for (uint32_t first = 0; first < self->city->district_count; first += PROXY_CHILD_COUNT) {
        visit_objects(self, first, self->city->district_count - first, (1u << RENDERER_VIEW_COUNT) - 1);
    }
    for (size_t view = 0; view < RENDERER_VIEW_COUNT; view++) {
        sort_draws(&self->views[view]);
    }
}

uint32_t count_proxy_tree_draws(const proxy_tree* self, uint32_t view) {
    return self->views[view].count;
}
