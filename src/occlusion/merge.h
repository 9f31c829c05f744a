// Merges neighbouring quads whose union is itself a quad, since the cost of drawing depends on edges and not on area.
#pragma once

#include "occlusion/quads.h"

/// Shortens the list, and leaves its surface the same. Call it once.
heed_result heed_quad_list_merge(heed_tracked_allocator* allocator, heed_quad_list* list);
