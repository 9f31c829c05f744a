// What heed's interest is measured against. It is built with -O3 -march=native, and reads the scene's own
// array of spheres. It knows its size, its largest radius and its top speed, and has no layers, adds or removes.
#pragma once

#include "scenes/server_scene.h"

typedef struct pair_event {
    uint32_t observer, entity;
    uint8_t previous_band, band;
} pair_event;

/// In any order. They last until the baseline's next tick.
typedef struct pair_events {
    const pair_event* items;
    size_t count;
} pair_events;

/// Stands for what a server does with its send lists, and shows whether two servers send alike.
typedef struct send_totals {
    uint64_t bytes, first_count, band_sum, entity_sum;
} send_totals;

static inline void add_send(send_totals* totals, uint32_t entity, uint32_t bytes, uint32_t band, bool is_first) {
    totals->bytes += bytes;
    totals->first_count += is_first;
    totals->band_sum += band;
    totals->entity_sum += entity;
}

/// A flat grid that a counting sort rebuilds in every tick.
typedef struct grid_baseline grid_baseline;

grid_baseline* make_grid_baseline(const server_scene* scene);
void free_grid_baseline(grid_baseline* baseline);

/// Updates every observer's set, and adds its send list to `totals`.
pair_events run_grid_baseline(grid_baseline* baseline, send_totals* totals);
