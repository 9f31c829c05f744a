#include "occlusion/merge.h"

#include "base/bitset.h"
#include "occlusion/corners.h"

enum {
    /// Quads are merged within runs of this many, which bounds the memory. Neighbours are mostly close in a mesh's
    /// order.
    MERGE_RUN_LENGTH = 1 << 17,
    /// After a run with few merges, this many runs are skipped. That keeps terrain quick to prepare.
    RUNS_TO_SKIP = 31,
    /// A run or round has few merges if they number at most its polygon count divided by this.
    MIN_MERGE_DIVISOR = 128,
    MAX_MERGE_ROUNDS = 16,
    ENTRIES_PER_QUAD = 16,
};

typedef struct merge_polygon {
    heed_quad quad;
    uint32_t vertices[4];
    /// Its item in the list, or none once it has grown.
    uint32_t item;
} merge_polygon;

static uint32_t count_corners(const merge_polygon* p) {
    return is_same_point(p->quad.corners[0], p->quad.corners[3]) ? 3 : 4;
}

/// Makes `first` the union of the two, if they share these edges and it is flat, convex and has at most four corners.
/// Flat and straight mean exactly so, since an eye can come near enough to see any gap or overhang.
static bool merge_polygons(merge_polygon* first, uint32_t first_edge, const merge_polygon* second,
                           uint32_t second_edge) {
    const heed_vec3 *a = first->quad.corners, *b = second->quad.corners;
    if (!is_same_point(a[first_edge], b[(second_edge + 1) % 4]) ||
        !is_same_point(a[(first_edge + 1) % 4], b[second_edge])) {
        return false;
    }
    dvec3 normal = dvec3_cross(edge_between(a[0], a[1]), edge_between(a[1], a[2]));
    heed_vec3 ring[6];
    uint32_t vertices[6], kept[6], count = 0, kept_count = 0;
    for (int part = 0; part < 2; part++) {
        const merge_polygon* p = part == 0 ? first : second;
        for (uint32_t i = 1, size = count_corners(p); i < size; i++, count++) {
            uint32_t corner = (part == 0 ? first_edge : second_edge) + i;
            corner -= corner >= size ? size : 0;
            ring[count] = p->quad.corners[corner];
            vertices[count] = p->vertices[corner];
            if (dvec3_dot(normal, edge_between(a[0], ring[count])) != 0) {
                return false;
            }
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        dvec3 in = edge_between(ring[i > 0 ? i - 1 : count - 1], ring[i]);
        dvec3 out = edge_between(ring[i], ring[i + 1 < count ? i + 1 : 0]), turn = dvec3_cross(in, out);
        if (dvec3_dot(turn, normal) > 0) {
            kept[kept_count++] = i;
        } else if (dvec3_dot(turn, turn) != 0 || dvec3_dot(in, out) <= 0) {
            return false;
        }
    }
    if (kept_count < 3 || kept_count > 4) {
        return false;
    }
    for (uint32_t i = 0; i < 4; i++) {
        first->quad.corners[i] = ring[kept[i % kept_count]];
        first->vertices[i] = vertices[kept[i % kept_count]];
    }
    first->item = HEED_NONE;
    return true;
}

static uint32_t get_edge_table_index(uint32_t from_hash, uint32_t to_hash, uint32_t table_size) {
    return (uint32_t)((uint64_t)(from_hash + 3 * to_hash) * table_size >> 32);
}

/// Tries to merge each polygon to an earlier one that it shares an edge with, and returns how many are left. A
/// collision in the hash table only delays a merge until a later round.
static uint32_t merge_round(merge_polygon* polygons, uint32_t count, uint32_t* by_edge) {
    uint32_t table_size = ENTRIES_PER_QUAD * count, kept = 0;
    memset(by_edge, 0xFF, table_size * sizeof *by_edge);
    for (uint32_t index = 0; index < count; index++) {
        merge_polygon next = polygons[index];
        uint32_t hashes[4], size = count_corners(&next);
        for (int i = 0; i < 4; i++) {
            hashes[i] = hash_point(next.quad.corners[i]);
        }
        bool is_merged = false;
        for (uint32_t edge = 0; edge < size && !is_merged; edge++) {
            uint32_t other = by_edge[get_edge_table_index(hashes[(edge + 1) % 4], hashes[edge], table_size)];
            is_merged = other != HEED_NONE && merge_polygons(&polygons[other / 4], other % 4, &next, edge);
        }
        if (!is_merged) {
            for (uint32_t edge = 0; edge < size; edge++) {
                by_edge[get_edge_table_index(hashes[edge], hashes[(edge + 1) % 4], table_size)] = 4 * kept + edge;
            }
            polygons[kept++] = next;
        }
    }
    return kept;
}

typedef struct quad_merger {
    heed_quad_list* list;
    merge_polygon* polygons;
    uint32_t* by_edge;
    /// How many items have been written back, and how many of those were merged.
    uint32_t kept_count, merged_count;
} quad_merger;

/// Returns how many fewer there are.
static uint32_t quad_merger_merge_run(quad_merger* merger, uint32_t first, uint32_t length) {
    heed_quad_list* list = merger->list;
    for (uint32_t i = 0; i < length; i++) {
        heed_quad_list_read(list, first + i, 1, &merger->polygons[i].quad);
        heed_quad_list_read_vertices(list, first + i, merger->polygons[i].vertices);
        merger->polygons[i].item = first + i;
    }
    uint32_t count = length;
    for (uint32_t round = 0; round < MAX_MERGE_ROUNDS; round++) {
        uint32_t before = count;
        count = merge_round(merger->polygons, before, merger->by_edge);
        if (before - count <= before / MIN_MERGE_DIVISOR) {
            break;
        }
    }
    for (const merge_polygon* p = merger->polygons; p < merger->polygons + count; p++) {
        if (p->item != HEED_NONE) {
            list->items[merger->kept_count++] = list->items[p->item];
            continue;
        }
        memcpy(list->merged_vertices[merger->merged_count], p->vertices, sizeof p->vertices);
        list->items[merger->kept_count++] =
            heed_make_item(heed_box_center(heed_quad_bounds(&p->quad)), 4 * merger->merged_count++ + HEED_MERGED);
    }
    return length - count;
}

static void quad_merger_merge_all(quad_merger* merger) {
    heed_quad_list* list = merger->list;
    for (uint32_t first = 0; first < list->count;) {
        uint32_t length = heed_min(list->count - first, MERGE_RUN_LENGTH);
        bool has_few_merges = quad_merger_merge_run(merger, first, length) <= length / MIN_MERGE_DIVISOR;
        first += length;
        uint32_t skipped = has_few_merges ? heed_min(list->count - first, RUNS_TO_SKIP * MERGE_RUN_LENGTH) : 0;
        if (merger->kept_count != first) {
            memmove(list->items + merger->kept_count, list->items + first, skipped * sizeof *list->items);
        }
        merger->kept_count += skipped;
        first += skipped;
    }
    list->count = merger->kept_count;
}

heed_result heed_quad_list_merge(heed_tracked_allocator* allocator, heed_quad_list* list) {
    if (list->count < 2) {
        return HEED_OK;
    }
    size_t max_run_length = heed_min(list->count, MERGE_RUN_LENGTH);
    quad_merger merger = {.list = list,
                          .polygons = heed_allocate(allocator, max_run_length, sizeof *merger.polygons),
                          .by_edge =
                              heed_allocate(allocator, ENTRIES_PER_QUAD * max_run_length, sizeof *merger.by_edge)};
    list->merged_vertices = heed_allocate(allocator, list->count / 2, sizeof *list->merged_vertices);
    bool is_allocated = merger.polygons != NULL && merger.by_edge != NULL && list->merged_vertices != NULL;
    if (is_allocated) {
        quad_merger_merge_all(&merger);
    }
    heed_release(allocator, merger.polygons);
    heed_release(allocator, merger.by_edge);
    return is_allocated ? HEED_OK : HEED_ERROR_OUT_OF_MEMORY;
}
