#include "interest/grid.h"

#include "geometry/boxes.h"
#include "interest/ranges.h"

enum {
    CELL_COORDINATE_BITS = 21,
    /// Coordinates are clamped to this, so the outermost cells extend to infinity.
    MAX_CELL_COORDINATE = (1 << CELL_COORDINATE_BITS) - 1,
    /// The class of a small object with a distance scale of 1.
    ORDINARY_REACH_CLASS = 2,
};

/// The side of an ordinary object's cell, in the grid's units.
#define ORDINARY_CELL_SIZE 0.4
/// The origin is in the middle of a cell, so that no border slices a map that lies at height 0.
#define ORIGIN_COORDINATE ((1 << (CELL_COORDINATE_BITS - 1)) + 0.5)
/// Half the side of a cell's bounds, in cells. Above 0.5, so that an object that jitters on a border keeps its block.
#define LOOSE_HALF_SIZE 0.51
/// A class's bounds grow by this factor beyond an object's, so that slight growth needs no new searches.
#define CLASS_GROWTH_FACTOR 1.125f

/// By axis: the position of its coordinate in a key's `cell`.
static const uint32_t CELL_SHIFTS[3] = {2 * CELL_COORDINATE_BITS, 0, CELL_COORDINATE_BITS};

// ---- Keys ----

bool heed_grid_set_range(heed_grid* grid, float max_distance) {
    float unit = heed_min_float(heed_max_float(max_distance, 0x1p-6f), HEED_HUGE);
    if (unit < 1.5f * grid->unit && grid->unit < 1.5f * unit) {
        return false;
    }
    grid->unit = unit;
    memset(grid->origin, 0, sizeof grid->origin);
    for (uint32_t i = 0; i < HEED_REACH_CLASS_COUNT; i++) {
        double cell_size = ORDINARY_CELL_SIZE * unit * (1 << i) / (1 << ORDINARY_REACH_CLASS);
        grid->classes[i] = (heed_reach_class){cell_size, 1 / cell_size, 0, INFINITY};
    }
    grid->are_searches_stale = true;
    return true;
}

bool heed_grid_shift(heed_grid* grid, heed_vec3 offset) {
    grid->are_searches_stale = true;
    grid->origin[0] += offset.x;
    grid->origin[1] += offset.y;
    grid->origin[2] += offset.z;
    // A distant origin would leave the objects in the outermost cells.
    bool is_distant = fabs(grid->origin[0]) + fabs(grid->origin[1]) + fabs(grid->origin[2]) > 0x1p15 * grid->unit;
    if (is_distant) {
        memset(grid->origin, 0, sizeof grid->origin);
    }
    return is_distant;
}

uint32_t heed_grid_choose_class(const heed_grid* grid, float size, float scale) {
    uint32_t reach_class = 0;
    float factor = 1.0f / (1 << ORDINARY_REACH_CLASS);
    while (reach_class + 1 < HEED_ALWAYS_CLASS && (1.25f * factor * scale < 1 || size > factor * grid->unit / 4)) {
        factor *= 2;
        reach_class++;
    }
    return reach_class;
}

void heed_grid_widen_class(heed_grid* grid, uint32_t reach_class, float size, float scale) {
    heed_reach_class* bounds = &grid->classes[reach_class];
    if (size > bounds->max_size) {
        bounds->max_size = size * CLASS_GROWTH_FACTOR;
        grid->are_searches_stale = true;
    }
    if (scale < bounds->min_scale) {
        bounds->min_scale = bounds->min_scale < INFINITY ? scale / CLASS_GROWTH_FACTOR : scale;
        grid->are_searches_stale = true;
    }
}

static double clamp_cell_coordinate(double coordinate) {
    coordinate = coordinate > 0 ? coordinate : 0;
    return coordinate < (double)MAX_CELL_COORDINATE ? coordinate : (double)MAX_CELL_COORDINATE;
}

static double compute_cell_coordinate(const heed_grid* grid, uint32_t reach_class, uint32_t axis, double position) {
    double cell_count = (position - grid->origin[axis]) * grid->classes[reach_class].cells_per_unit;
    return clamp_cell_coordinate(cell_count + ORIGIN_COORDINATE);
}

static uint32_t get_cell_coordinate(uint64_t cell, uint32_t axis) {
    return cell >> CELL_SHIFTS[axis] & MAX_CELL_COORDINATE;
}

/// A coordinate may be one above the maximum, and then carries into the next.
static uint64_t pack_cell(uint64_t x, uint64_t y, uint64_t z) {
    return (x << CELL_SHIFTS[0]) + (y << CELL_SHIFTS[1]) + (z << CELL_SHIFTS[2]);
}

heed_cell_key heed_grid_make_key(const heed_grid* grid, uint32_t instance, uint32_t reach_class, bool is_resting,
                                 heed_vec3 position) {
    uint32_t x = (uint32_t)compute_cell_coordinate(grid, reach_class, 0, position.x);
    uint32_t y = (uint32_t)compute_cell_coordinate(grid, reach_class, 1, position.y);
    uint32_t z = (uint32_t)compute_cell_coordinate(grid, reach_class, 2, position.z);
    return (heed_cell_key){(uint64_t)instance << 32 | (2 * reach_class + is_resting), pack_cell(x, y, z)};
}

heed_cell_bounds heed_grid_get_cell_bounds(const heed_grid* grid, heed_cell_key key) {
    double cell_size = grid->classes[heed_cell_key_get_class(key)].cell_size;
    heed_cell_bounds bounds = {.half_size = (float)(LOOSE_HALF_SIZE * cell_size)};
    HEED_UNROLL
    for (uint32_t axis = 0; axis < 3; axis++) {
        double cell_count = get_cell_coordinate(key.cell, axis) + (0.5 - ORIGIN_COORDINATE);
        bounds.center[axis] = (float)(cell_count * cell_size + grid->origin[axis]);
    }
    return bounds;
}

// ---- Sorted entries ----

HEED_INLINE bool is_cell_key_less(heed_cell_key a, heed_cell_key b) {
    return (a.space < b.space) | ((a.space == b.space) & (a.cell < b.cell));
}

uint32_t heed_seek_cell_entry(const heed_list* entries, uint32_t first, heed_cell_key key) {
    const heed_cell_entry* items = entries->items;
    uint32_t count = 4;
    while (count < entries->count - first && is_cell_key_less(items[first + count - 1].key, key)) {
        first += count;
        count *= 4;
    }
    for (count = heed_min(count, entries->count - first); count > 1; count -= count / 2) {
        first += count / 2 * is_cell_key_less(items[first + count / 2 - 1].key, key);
    }
    return first + (count > 0 && is_cell_key_less(items[first].key, key));
}

/// Merges `added` into the first `count` entries of `items`, which has the capacity. Equal keys in `added` go last.
static void merge_cell_entries(heed_cell_entry* items, uint32_t count, const heed_cell_entry* added,
                               uint32_t added_count) {
    while (added_count > 0) {
        heed_cell_entry entry = added[--added_count];
        for (; count > 0 && is_cell_key_less(entry.key, items[count - 1].key); count--) {
            items[count + added_count] = items[count - 1];
        }
        items[count + added_count] = entry;
    }
}

static void merge_sort_cell_entries(heed_cell_entry* items, uint32_t count, heed_cell_entry* buffer) {
    if (count > 1) {
        uint32_t half = count / 2;
        merge_sort_cell_entries(items, half, buffer);
        merge_sort_cell_entries(items + half, count - half, buffer);
        memcpy(buffer, items + half, (count - half) * sizeof *items);
        merge_cell_entries(items, half, buffer, count - half);
    }
}

void heed_sort_cell_entries(heed_list* entries) {
    if (entries->count > 0) {
        merge_sort_cell_entries(entries->items, entries->count, (heed_cell_entry*)entries->items + entries->count);
    }
}

void heed_grid_merge_new_entries(heed_grid* grid) {
    merge_cell_entries(grid->entries.items, grid->entries.count, grid->new_entries.items, grid->new_entries.count);
    grid->entries.count += grid->new_entries.count;
}

// ---- Searching ----

/// A sphere or a cylinder in cell coordinates, and the box of cells around it.
typedef struct search_region {
    double center[3], squared_radius;
    /// By axis: how far the middle of a cell may be from `center` with no gap between them.
    double half_sizes[3];
    uint32_t low[3], high[3];
} search_region;

static search_region make_search_region(const heed_grid* grid, uint32_t reach_class, const heed_viewpoint* anchor,
                                        float max_distance) {
    const heed_reach_class* bounds = &grid->classes[reach_class];
    const float position[] = {anchor->position.x, anchor->position.y, anchor->position.z};
    float scale = heed_min_float(bounds->min_scale * anchor->scale, HEED_HUGE);
    double reach = INFINITY;
    if (scale > 0 && reach_class != HEED_ALWAYS_CLASS && max_distance < HEED_MAX_THRESHOLD) {
        reach = max_distance / (double)scale + bounds->max_size + heed_grid_get_search_margin(grid);
    }
    // These two terms exceed all rounding in the kernels and in the cells' bounds.
    reach = 1.001 * reach + 0x1p-21 * ((double)fabsf(position[0]) + fabsf(position[1]) + fabsf(position[2]));
    double radius = reach < HEED_HUGE ? reach * bounds->cells_per_unit : INFINITY;
    search_region region = {.squared_radius = radius * radius};
    HEED_UNROLL
    for (uint32_t axis = 0; axis < 3; axis++) {
        double center = compute_cell_coordinate(grid, reach_class, axis, position[axis]);
        region.center[axis] = center - 0.5;
        region.half_sizes[axis] = anchor->ignored_axis == HEED_AXIS_X + axis ? 0x1p32 : LOOSE_HALF_SIZE;
        double extent = radius + region.half_sizes[axis] - 0.5;
        region.low[axis] = (uint32_t)clamp_cell_coordinate(center - extent);
        region.high[axis] = (uint32_t)clamp_cell_coordinate(center + extent);
    }
    return region;
}

static bool is_cell_in_region(const search_region* region, uint64_t cell) {
    double sum = 0;
    HEED_UNROLL
    for (uint32_t axis = 0; axis < 3; axis++) {
        double gap = fabs(get_cell_coordinate(cell, axis) - region->center[axis]) - region->half_sizes[axis];
        // Twice the gap if that is positive, and otherwise 0.
        gap += fabs(gap);
        sum += gap * gap;
    }
    return sum <= 4 * region->squared_radius;
}

/// Returns `key` if it is in the region's box. Otherwise returns a greater key, with none of the box before it.
static heed_cell_key skip_to_region(const search_region* region, heed_cell_key key) {
    const uint32_t *low = region->low, *high = region->high;
    uint32_t x = get_cell_coordinate(key.cell, 0), y = get_cell_coordinate(key.cell, 1);
    uint32_t z = get_cell_coordinate(key.cell, 2);
    if (x > high[0]) {
        return (heed_cell_key){key.space, UINT64_MAX};
    }
    if (x < low[0]) {
        key.cell = pack_cell(low[0], low[1], low[2]);
    } else if (z < low[2] || z > high[2]) {
        key.cell = pack_cell(x + (z > high[2]), low[1], low[2]);
    } else if (y < low[1] || y > high[1]) {
        key.cell = pack_cell(x, low[1], z + (y > high[1]));
    }
    return key;
}

uint32_t heed_grid_search(const heed_grid* grid, const heed_list* entries, const heed_viewpoint* anchor,
                          float max_distance, uint32_t* blocks, uint32_t capacity) {
    const heed_cell_entry* items = entries->items;
    uint32_t index = heed_seek_cell_entry(entries, 0, (heed_cell_key){(uint64_t)anchor->instance << 32, 0});
    uint32_t count = 0, reach_class = HEED_REACH_CLASS_COUNT;
    search_region region = {0};
    while (index < entries->count && items[index].key.space >> 32 == anchor->instance && count < capacity) {
        heed_cell_key key = items[index].key;
        if (heed_cell_key_get_class(key) != reach_class) {
            reach_class = heed_cell_key_get_class(key);
            region = make_search_region(grid, reach_class, anchor, max_distance);
        }
        heed_cell_key next = skip_to_region(&region, key);
        if (next.cell == key.cell) {
            blocks[count] = items[index++].index;
            count += is_cell_in_region(&region, key.cell);
        } else {
            index = heed_seek_cell_entry(entries, index + 1, next);
        }
    }
    return count;
}
