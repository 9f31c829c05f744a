// Casts rays at a level's occluders in double precision, with none of heed's arithmetic.
#pragma once

#include "common/occluders.h"

typedef struct ray_tracer ray_tracer;

/// The occluders must outlive it.
ray_tracer* create_ray_tracer(const occluder_set* occluders);
void destroy_ray_tracer(ray_tracer* tracer);

/// Whether the segment meets the front of a triangle, or either side of a two-sided one.
bool is_segment_blocked(const ray_tracer* tracer, const double from[3], const double to[3]);
