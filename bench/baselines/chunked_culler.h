// What an engine does for a renderer's frame. Static objects are sorted by size and then by position into chunks, each
// with a box and a draw distance. For each view, one vector pass picks chunks, another tests their objects and chooses
// levels, and a counting sort makes the batches.
#pragma once

#include "scenes/renderer_scene.h"

typedef struct chunked_culler chunked_culler;

/// Retains `scene`. The camera's field of view must not change.
chunked_culler* create_chunked_culler(const renderer_scene* scene);
void free_chunked_culler(chunked_culler* self);

/// Reads the movers and the views from the scene.
void run_chunked_culler(chunked_culler* self);

uint32_t count_chunked_draws(const chunked_culler* self, uint32_t view, uint32_t table, uint32_t level);
