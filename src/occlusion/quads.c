#include "occlusion/quads.h"

#include "base/assert.h"
#include "base/bitset.h"
#include "occlusion/corners.h"

/// The square of the sine of the greatest fold in a quad. A fold never makes it hide too much, but seen at a flatter
/// angle than this it hides too little.
#define FOLD_LIMIT 1e-6

enum {
    /// A search gives up after this many entries, so that no mesh takes quadratic time.
    MAX_DIAGONAL_PROBES = 8,
    /// Triangles are read this many at a time, so that their entries in the table are fetched together.
    TRIANGLE_BATCH = 32,
    /// In quads.
    QUAD_LOOKAHEAD = 16,
    /// An entry of the table has an item's index in its low bits and part of its hash above, so that most mismatches
    /// need not read the item.
    DIAGONAL_INDEX_BITS = 26,
    DIAGONAL_INDEX_MASK = (1 << DIAGONAL_INDEX_BITS) - 1,
};

_Static_assert(HEED_MAX_TRIANGLES < DIAGONAL_INDEX_MASK, "an entry holds any index, and is never HEED_NONE");

HEED_INLINE uint32_t mesh_def_get_index(const heed_mesh_def* def, size_t position) {
    uint16_t narrow;
    uint32_t wide = (uint32_t)position;
    if (def->indices != NULL && def->index_size == sizeof narrow) {
        memcpy(&narrow, (const char*)def->indices + position * sizeof narrow, sizeof narrow);
        return narrow;
    }
    if (def->indices != NULL) {
        memcpy(&wide, (const char*)def->indices + position * sizeof wide, sizeof wide);
    }
    return wide;
}

HEED_INLINE heed_vec3 mesh_def_get_vertex(const heed_mesh_def* def, size_t index) {
    // One by one, since GCC would pass a whole vector through the stack.
    const char* bytes = (const char*)def->vertices + index * def->vertex_stride;
    float x, y, z;
    memcpy(&x, bytes, sizeof x);
    memcpy(&y, bytes + sizeof x, sizeof y);
    memcpy(&z, bytes + 2 * sizeof x, sizeof z);
    return (heed_vec3){x, y, z};
}

heed_result heed_check_mesh_def(const heed_mesh_def* def) {
    HEED_REQUIRE(def->front <= HEED_FRONT_BOTH_SIDES, HEED_ERROR_UNKNOWN_OPTION);
    HEED_REQUIRE(def->index_size == 2 || def->index_size == 4, HEED_ERROR_INDEX_SIZE);
    HEED_REQUIRE(def->triangle_count <= HEED_MAX_TRIANGLES, HEED_ERROR_TOO_MANY_TRIANGLES);
    HEED_TRY(heed_check_stride(def->vertex_stride, sizeof(heed_vec3)));
    HEED_REQUIRE(def->vertices != NULL || def->vertex_count == 0, HEED_ERROR_NULL_POINTER);
    // By index, since many meshes may share one large array of vertices.
    for (uint32_t i = 0; i < 3 * def->triangle_count; i++) {
        HEED_REQUIRE(mesh_def_get_index(def, i) < def->vertex_count, HEED_ERROR_INDEX_OUT_OF_RANGE);
        HEED_REQUIRE(heed_vec3_is_finite(mesh_def_get_vertex(def, mesh_def_get_index(def, i))), HEED_ERROR_NOT_FINITE);
    }
    return HEED_OK;
}

/// An item's value is a triangle times 4, plus the corner that comes first. This gives the vertex of a later corner.
HEED_INLINE uint32_t mesh_def_get_corner_index(const heed_mesh_def* def, uint32_t value, uint32_t corner) {
    static const uint8_t wrapped[] = {0, 1, 2, 0, 1};
    return mesh_def_get_index(def, 3 * (size_t)(value / 4) + wrapped[value % 4 + corner]);
}

HEED_INLINE void read_quad(const heed_quad_list* list, uint32_t value, heed_quad* quad) {
    HEED_UNROLL
    for (uint32_t i = 0; i < 3; i++) {
        quad->corners[i] = mesh_def_get_vertex(list->def, mesh_def_get_corner_index(list->def, value, i));
    }
    quad->corners[3] = mesh_def_get_vertex(list->def, list->fourth_vertices[value / 4]);
}

void heed_quad_list_read(const heed_quad_list* list, uint32_t first, uint32_t count, heed_quad* quads) {
    const heed_mesh_def* def = list->def;
    for (uint32_t i = first + QUAD_LOOKAHEAD; i < heed_min(first + QUAD_LOOKAHEAD + count, list->count); i++) {
        size_t triangle_index = list->items[i].value / 4;
        HEED_PREFETCH(&list->fourth_vertices[triangle_index]);
        if (def->indices != NULL) {
            HEED_PREFETCH((const char*)def->indices + 3 * triangle_index * def->index_size);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t value = list->items[first + i].value;
        if (value % 4 != HEED_MERGED) {
            read_quad(list, value, &quads[i]);
            continue;
        }
        for (uint32_t corner = 0; corner < 4; corner++) {
            quads[i].corners[corner] = mesh_def_get_vertex(def, list->merged_vertices[value / 4][corner]);
        }
    }
}

void heed_quad_list_read_vertices(const heed_quad_list* list, uint32_t item, uint32_t vertices[4]) {
    uint32_t value = list->items[item].value;
    HEED_ASSERT(value % 4 != HEED_MERGED);
    for (uint32_t corner = 0; corner < 3; corner++) {
        vertices[corner] = mesh_def_get_corner_index(list->def, value, corner);
    }
    vertices[3] = list->fourth_vertices[value / 4];
}

typedef struct mesh_triangle {
    heed_quad quad;
    /// For its item.
    uint32_t value;
} mesh_triangle;

/// Turns the triangle so that its longest edge, the likely diagonal, runs from corner 2 to corner 0.
/// Returns false if it has no area.
HEED_INLINE bool read_triangle(heed_quad_list* list, const heed_mesh_def* def, uint32_t triangle_index,
                               mesh_triangle* t) {
    uint32_t i = mesh_def_get_index(def, 3 * (size_t)triangle_index),
             j = mesh_def_get_index(def, 3 * (size_t)triangle_index + 1),
             k = mesh_def_get_index(def, 3 * (size_t)triangle_index + 2);
    heed_vec3 a = mesh_def_get_vertex(def, i), b = mesh_def_get_vertex(def, j), c = mesh_def_get_vertex(def, k);
    dvec3 ca = edge_between(c, a), ab = edge_between(a, b), bc = edge_between(b, c), normal = dvec3_cross(ca, ab);
    double ca_squared = dvec3_dot(ca, ca), ab_squared = dvec3_dot(ab, ab), bc_squared = dvec3_dot(bc, bc);
    if (bc_squared > ab_squared && bc_squared > ca_squared) {
        *t = (mesh_triangle){{{c, a, b, c}}, 4 * triangle_index + 2};
        list->fourth_vertices[triangle_index] = k;
    } else if (ab_squared > ca_squared) {
        *t = (mesh_triangle){{{b, c, a, b}}, 4 * triangle_index + 1};
        list->fourth_vertices[triangle_index] = j;
    } else {
        *t = (mesh_triangle){{{a, b, c, a}}, 4 * triangle_index};
        list->fourth_vertices[triangle_index] = i;
    }
    return dvec3_dot(normal, normal) > 0;
}

/// Whether two triangles lie on either side of one diagonal, and are not just the two faces of one.
HEED_INLINE bool share_diagonal(const heed_vec3 first[4], const heed_vec3 second[4]) {
    return is_same_point(first[0], second[2]) && is_same_point(first[2], second[0]) &&
           is_same_point(first[0], first[3]) && !is_same_point(first[1], second[1]);
}

HEED_INLINE bool is_flat_and_convex(const heed_vec3 first[4], const heed_vec3 second[4]) {
    dvec3 ab = edge_between(first[0], first[1]), ac = edge_between(first[0], first[2]);
    dvec3 ad = edge_between(first[0], second[1]);
    dvec3 normal = dvec3_cross(ab, ac), other = dvec3_cross(ac, ad), fold = dvec3_cross(normal, other);
    return dvec3_dot(normal, other) > 0 &&
           dvec3_dot(fold, fold) <= FOLD_LIMIT * dvec3_dot(normal, normal) * dvec3_dot(other, other) &&
           dvec3_dot(dvec3_cross(ab, ad), normal) > 0 &&
           dvec3_dot(dvec3_cross(dvec3_sub(ad, ac), dvec3_sub(ab, ac)), normal) > 0;
}

HEED_INLINE heed_item make_triangle_item(const mesh_triangle* t) {
    return heed_make_item(heed_box_center(heed_quad_bounds(&t->quad)), t->value);
}

/// Returns the item for both.
static heed_item merge_triangles(heed_quad_list* list, mesh_triangle first, const mesh_triangle* second) {
    first.quad.corners[3] = second->quad.corners[1];
    list->fourth_vertices[first.value / 4] = mesh_def_get_corner_index(list->def, second->value, 1);
    return make_triangle_item(&first);
}

/// Pairs triangles that share a diagonal and are consecutive in the mesh, as most such are. The other triangles go to
/// the end of `items`, from the index that it returns.
static uint32_t pair_adjacent_triangles(heed_quad_list* list) {
    const heed_mesh_def def = *list->def;
    uint32_t first_single = def.triangle_count;
    mesh_triangle pair[2], *previous = NULL;
    for (uint32_t triangle_index = 0; triangle_index < def.triangle_count; triangle_index++) {
        mesh_triangle* next = previous == pair ? pair + 1 : pair;
        if (!read_triangle(list, &def, triangle_index, next)) {
            continue;
        }
        if (previous == NULL || !share_diagonal(previous->quad.corners, next->quad.corners)) {
            if (previous != NULL) {
                list->items[--first_single] = make_triangle_item(previous);
            }
            previous = next;
            continue;
        }
        if (is_flat_and_convex(previous->quad.corners, next->quad.corners)) {
            list->items[list->count++] = merge_triangles(list, *previous, next);
        } else {
            list->items[list->count++] = make_triangle_item(previous);
            list->items[list->count++] = make_triangle_item(next);
        }
        previous = NULL;
    }
    if (previous != NULL) {
        list->items[--first_single] = make_triangle_item(previous);
    }
    // Back into the caller's order, which is the order of drawing in a mesh of one packet.
    for (uint32_t low = first_single, high = def.triangle_count; low + 1 < high; low++, high--) {
        heed_items_swap(&list->items[low], &list->items[high - 1]);
    }
    return first_single;
}

static void merge_or_append_triangle(heed_quad_list* list, const mesh_triangle* single, uint32_t* entry, uint32_t tag) {
    for (const uint32_t* last = entry + MAX_DIAGONAL_PROBES - 1; *entry != HEED_NONE && entry < last; entry++) {
        if ((*entry ^ tag) > DIAGONAL_INDEX_MASK) {
            continue;
        }
        heed_item* item = &list->items[*entry & DIAGONAL_INDEX_MASK];
        mesh_triangle other = {.value = item->value};
        read_quad(list, other.value, &other.quad);
        if (share_diagonal(other.quad.corners, single->quad.corners) &&
            is_flat_and_convex(other.quad.corners, single->quad.corners)) {
            *item = merge_triangles(list, other, single);
            return;
        }
    }
    *entry = tag | list->count;
    list->items[list->count++] = make_triangle_item(single);
}

/// Pairs the remaining triangles, through a hash table of diagonals. `singles` is the end of the array that
/// the list grows in, but writing never overtakes reading.
static heed_result pair_remaining_triangles(heed_tracked_allocator* allocator, heed_quad_list* list,
                                            const heed_item* singles, uint32_t count) {
    uint32_t* by_diagonal = NULL;
    HEED_TRY(heed_grow(allocator, &by_diagonal, 2 * count + MAX_DIAGONAL_PROBES, sizeof *by_diagonal, 0xFF));
    for (uint32_t first = 0; first < count; first += TRIANGLE_BATCH) {
        mesh_triangle batch[TRIANGLE_BATCH];
        uint32_t hashes[TRIANGLE_BATCH], *entries[TRIANGLE_BATCH], size = heed_min(count - first, TRIANGLE_BATCH);
        for (uint32_t i = 0; i < size; i++) {
            batch[i].value = singles[first + i].value;
            read_quad(list, batch[i].value, &batch[i].quad);
            hashes[i] = hash_point(batch[i].quad.corners[0]) + hash_point(batch[i].quad.corners[2]);
            entries[i] = by_diagonal + ((uint64_t)hashes[i] * 2 * count >> 32);
            HEED_PREFETCH(entries[i]);
        }
        for (uint32_t i = 0; i < size; i++) {
            merge_or_append_triangle(list, &batch[i], entries[i], hashes[i] << DIAGONAL_INDEX_BITS);
        }
    }
    heed_release(allocator, by_diagonal);
    return HEED_OK;
}

heed_result heed_quad_list_init(heed_tracked_allocator* allocator, const heed_mesh_def* def, heed_quad_list* list) {
    *list = (heed_quad_list){.def = def,
                             .items = heed_allocate(allocator, def->triangle_count, sizeof *list->items),
                             .fourth_vertices = heed_allocate(allocator, def->triangle_count, sizeof(uint32_t))};
    HEED_REQUIRE(list->items != NULL && list->fourth_vertices != NULL, HEED_ERROR_OUT_OF_MEMORY);
    uint32_t first_single = pair_adjacent_triangles(list);
    return pair_remaining_triangles(allocator, list, list->items + first_single, def->triangle_count - first_single);
}

void heed_quad_list_release(heed_tracked_allocator* allocator, heed_quad_list* list) {
    heed_release(allocator, list->items);
    heed_release(allocator, list->fourth_vertices);
    heed_release(allocator, list->merged_vertices);
}
