#include "world/draws/movers.h"

enum {
    /// Movers are sorted into a grid with this many cells along each of two axes.
    MOVER_GRID_SIZE = 16,
    MOVER_CELL_COUNT = MOVER_GRID_SIZE * MOVER_GRID_SIZE,
    /// With fewer views, or fewer movers, the tests that sorting saves cost less than it does.
    MIN_VIEWS_TO_SORT = 6,
    MIN_MOVERS_TO_SORT = 2 * HEED_BLOCK,
};

/// The first three floats of an object's bounds: a sphere's centre, or a box's min.
static const float* get_mover_position(const heed_store* store, uint32_t index) {
    return (const float*)heed_store_get_bounds(store, index);
}

typedef struct grid_axis {
    uint32_t axis;
    float min, scale;
} grid_axis;

/// Fits the grid to the two axes along which the movers are most spread out.
static void fit_mover_grid(const heed_store* store, const uint32_t* indices, uint32_t count, grid_axis axes[2]) {
    float min[3] = {INFINITY, INFINITY, INFINITY}, max[3] = {-INFINITY, -INFINITY, -INFINITY};
    // A sample is enough, since a position outside the grid goes to the nearest cell.
    for (uint32_t i = 0, step = count / 32; i < count; i += step) {
        const float* position = get_mover_position(store, indices[i]);
        for (size_t axis = 0; axis < 3; axis++) {
            min[axis] = heed_min_float(min[axis], position[axis]);
            max[axis] = heed_max_float(max[axis], position[axis]);
        }
    }
    uint32_t narrowest = 0;
    for (uint32_t axis = 1; axis < 3; axis++) {
        narrowest = max[axis] - min[axis] < max[narrowest] - min[narrowest] ? axis : narrowest;
    }
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t axis = (narrowest + 1 + i) % 3;
        axes[i] = (grid_axis){axis, min[axis], (float)MOVER_GRID_SIZE / (max[axis] - min[axis])};
    }
}

HEED_INLINE uint32_t find_grid_coordinate(grid_axis axis, const float* position) {
    float coordinate = (position[axis.axis] - axis.min) * axis.scale;
    // A NaN, from a grid that has no width, gives 0.
    coordinate = coordinate > 0 ? coordinate : 0;
    return (uint32_t)(int32_t)heed_min_float(coordinate, (float)(MOVER_GRID_SIZE - 1));
}

/// A counting sort from scratch->indices[0] to scratch->indices[1], by the Morton code of each object's cell.
static void sort_movers(const heed_store* store, uint32_t count, heed_mover_scratch* scratch) {
    static const uint8_t spread_bits[MOVER_GRID_SIZE] = {0, 1, 4, 5, 16, 17, 20, 21, 64, 65, 68, 69, 80, 81, 84, 85};
    const uint32_t* indices = scratch->indices[0];
    const char* bounds = store->bounds;
    size_t stride = heed_shape_size(store->shape);
    grid_axis axes[2];
    fit_mover_grid(store, indices, count, axes);
    uint16_t cursors[MOVER_CELL_COUNT] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const float* position = (const float*)(bounds + indices[i] * stride);
        uint32_t cell = spread_bits[find_grid_coordinate(axes[0], position)] +
                        2u * spread_bits[find_grid_coordinate(axes[1], position)];
        scratch->cells[i] = (uint8_t)cell;
        cursors[cell]++;
    }
    for (uint32_t cell = 0, position = 0; cell < MOVER_CELL_COUNT; cell++) {
        uint32_t cell_count = cursors[cell];
        cursors[cell] = (uint16_t)position;
        position += cell_count;
    }
    for (uint32_t i = 0; i < count; i++) {
        scratch->indices[1][cursors[scratch->cells[i]]++] = indices[i];
    }
}

heed_mover_set heed_select_movers(const heed_draw_pass* pass, const heed_draw_item* item, heed_mover_scratch* scratch) {
    const heed_store* store = item->store;
    heed_mover_set movers = {scratch->indices[0], 0, HEED_NO_PROPERTIES};
    for (uint32_t i = 0, block = item->first_block; i < item->block_count; i++) {
        heed_draw_block input = {store->shape, heed_store_get_bounds(store, block * HEED_BLOCK),
                                 heed_update_block_limits(&pass->ranges, store, block), store->blocks[block].live};
        movers.count += pass->kernels->list_in_range(&pass->context, &input, block * HEED_BLOCK,
                                                     scratch->indices[0] + movers.count);
        movers.properties = heed_properties_union(movers.properties, store->blocks[block].summary.properties);
        block = heed_bitset_next(&store->tested_blocks, block + 1);
    }
    // A light can drop a leaf of neighbours with one test, which pays for sorting with any number of views.
    if ((pass->view_count >= MIN_VIEWS_TO_SORT || pass->light_count > 0) && movers.count >= MIN_MOVERS_TO_SORT) {
        sort_movers(store, movers.count, scratch);
        movers.indices = scratch->indices[1];
    }
    return movers;
}

HEED_INLINE void copy_leaf_bounds(char* restrict copy, const char* bounds, size_t size, const uint32_t* indices,
                                  uint32_t count) {
    for (uint32_t lane = 0; lane < HEED_BLOCK; lane++) {
        memcpy(copy + lane * size, bounds + indices[heed_min(lane, count - 1)] * size, size);
    }
}

heed_box heed_fill_temporary_leaf(const heed_draw_pass* pass, const heed_store* store, const uint32_t* indices,
                                  uint32_t count, heed_temporary_leaf* leaf) {
    HEED_ASSERT(count >= 1 && count <= HEED_BLOCK);
    leaf->indices = indices;
    leaf->count = count;
    if (store->shape == HEED_SHAPE_SPHERE) {
        copy_leaf_bounds(leaf->bounds, store->bounds, sizeof(heed_sphere), indices, count);
    } else {
        copy_leaf_bounds(leaf->bounds, store->bounds, sizeof(heed_box), indices, count);
    }
    return pass->kernels->bound_block(store->shape, leaf->bounds);
}
