// Reads a caller's triangles, and merges those that make flat, convex pairs. A quad costs what one triangle does to
// draw, and has no seam down its middle for the buffer to close.
#pragma once

#include "base/memory.h"
#include "bvh/partition.h"
#include "geometry/boxes.h"
#include "heed/occlusion.h"

/// The corners are ordered as in heed_quads8.
typedef struct heed_quad {
    heed_vec3 corners[4];
} heed_quad;

static inline heed_box heed_quad_bounds(const heed_quad* quad) {
    const heed_vec3* c = quad->corners;
    return heed_box_union(heed_box_union((heed_box){c[0], c[0]}, (heed_box){c[1], c[1]}),
                          heed_box_union((heed_box){c[2], c[2]}, (heed_box){c[3], c[3]}));
}

heed_result heed_check_mesh_def(const heed_mesh_def* def);

enum {
    /// An item's value is 4 times an index, plus a tag. With this tag, the index is into `merged_vertices`. Otherwise
    /// it is a triangle's, and the tag says which of its corners comes first.
    HEED_MERGED = 3
};

/// A list of quads that refers to the caller's arrays. For a large mesh, reading those twice costs less than new memory
/// for a copy.
typedef struct heed_quad_list {
    const heed_mesh_def* def;
    /// One for each quad, at its middle, in any order.
    heed_item* items;
    uint32_t count;
    /// By triangle, the vertex that makes it a quad. A triangle that stays single repeats its first vertex.
    uint32_t* fourth_vertices;
    /// The quads that heed_quad_list_merge has made of several.
    uint32_t (*merged_vertices)[4];
} heed_quad_list;

/// The def must have been checked, and must outlive the list. The caller releases the list, even after a failure.
heed_result heed_quad_list_init(heed_tracked_allocator* allocator, const heed_mesh_def* def, heed_quad_list* list);
void heed_quad_list_release(heed_tracked_allocator* allocator, heed_quad_list* list);

/// Reads `count` quads, from the item `first` on.
void heed_quad_list_read(const heed_quad_list* list, uint32_t first, uint32_t count, heed_quad* quads);

/// The indices of the corners of an item that has not been merged.
void heed_quad_list_read_vertices(const heed_quad_list* list, uint32_t item, uint32_t vertices[4]);
