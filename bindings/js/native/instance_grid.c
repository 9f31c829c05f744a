// Finds the visible instances of one mesh. A uniform grid groups them, so a view tests only those in cells that it
// touches, and a bitmap returns them to ascending order.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "glue.h"

enum {
    INSTANCES_PER_CELL = 32,
    AXIS_COUNT = 3,
    WORD_BITS = 32
};

struct heed_js_instance_grid {
    uint32_t cell_count;  ///< Of cells that are not empty.
    heed_box* cell_boxes; ///< By cell.
    uint32_t* cell_starts;
    uint32_t* visible_cells;
    heed_box* boxes;     ///< Sorted by cell.
    uint32_t* instances; ///< The instance of each of `boxes`.
    heed_box* unsorted_boxes;
    uint32_t* indices; ///< The result of a collect, and scratch memory for the other calls.
    uint32_t* visible_bits;
};

typedef struct grid_layout {
    float origin[AXIS_COUNT];
    float cells_per_unit[AXIS_COUNT];
    uint32_t cell_counts[AXIS_COUNT];
} grid_layout;

static const heed_box EMPTY_BOX = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static uint32_t get_max_cell_count(uint32_t instance_count) {
    return instance_count / INSTANCES_PER_CELL + 1;
}

heed_js_instance_grid* heed_js_instance_grid_create(uint32_t capacity) {
    size_t cell_capacity = get_max_cell_count(capacity) + 1;
    size_t box_count = cell_capacity + 2 * (size_t)capacity;
    size_t word_count = 2 * cell_capacity + 2 * (size_t)capacity + capacity / WORD_BITS + 1;
    heed_js_instance_grid* grid =
        calloc(1, sizeof *grid + box_count * sizeof(heed_box) + word_count * sizeof(uint32_t));
    if (grid != NULL) {
        grid->cell_boxes = (heed_box*)(grid + 1);
        grid->boxes = grid->cell_boxes + cell_capacity;
        grid->unsorted_boxes = grid->boxes + capacity;
        grid->cell_starts = (uint32_t*)(grid->unsorted_boxes + capacity);
        grid->visible_cells = grid->cell_starts + cell_capacity;
        grid->instances = grid->visible_cells + cell_capacity;
        grid->indices = grid->instances + capacity;
        grid->visible_bits = grid->indices + capacity;
    }
    return grid;
}

// Unlike fminf and fmaxf, these propagate NaN.
static float get_min(float a, float b) {
    return b < a || isnan(b) ? b : a;
}

static float get_max(float a, float b) {
    return b > a || isnan(b) ? b : a;
}

static void include_box(heed_box* bounds, const heed_box* box) {
    bounds->min.x = get_min(bounds->min.x, box->min.x);
    bounds->min.y = get_min(bounds->min.y, box->min.y);
    bounds->min.z = get_min(bounds->min.z, box->min.z);
    bounds->max.x = get_max(bounds->max.x, box->max.x);
    bounds->max.y = get_max(bounds->max.y, box->max.y);
    bounds->max.z = get_max(bounds->max.z, box->max.z);
}

/// Writes `unsorted_boxes`, and returns the bounds of those that are finite.
static heed_box bound_instances(heed_js_instance_grid* grid, const heed_box* box, const heed_mat4* transforms,
                                uint32_t count) {
    // No argument can be rejected.
    (void)heed_transform_boxes(box, count, 0, transforms, sizeof(heed_mat4), grid->unsorted_boxes);
    heed_box bounds = EMPTY_BOX;
    for (uint32_t i = 0; i < count; i++) {
        const float* m = transforms[i].m;
        heed_box result = grid->unsorted_boxes[i];
        bool is_affine = m[3] == 0 && m[7] == 0 && m[11] == 0 && m[15] == 1;
        float extent_sum = result.max.x - result.min.x + (result.max.y - result.min.y) + (result.max.z - result.min.z);
        if (is_affine && isfinite(extent_sum)) {
            include_box(&bounds, &result);
        } else {
            grid->unsorted_boxes[i].min = (heed_vec3){NAN, NAN, NAN};
        }
    }
    return bounds;
}

/// Halves the cells' longest side until there would be more than `max_cell_count`.
static grid_layout make_layout(heed_box bounds, uint32_t max_cell_count) {
    grid_layout layout = {.origin = {bounds.min.x, bounds.min.y, bounds.min.z}, .cell_counts = {1, 1, 1}};
    float sides[AXIS_COUNT] = {bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y, bounds.max.z - bounds.min.z};
    for (uint32_t cell_count = 2; cell_count <= max_cell_count; cell_count *= 2) {
        int longest_axis = sides[1] > sides[0] ? 1 : 0;
        if (sides[2] > sides[longest_axis]) {
            longest_axis = 2;
        }
        sides[longest_axis] /= 2;
        layout.cell_counts[longest_axis] *= 2;
        layout.cells_per_unit[longest_axis] = 1 / sides[longest_axis];
    }
    return layout;
}

/// A box with a NaN is in cell 0.
static uint32_t get_cell(const grid_layout* layout, const heed_box* box) {
    const float corner[AXIS_COUNT] = {box->min.x, box->min.y, box->min.z};
    uint32_t cell = 0;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        float position = (corner[axis] - layout->origin[axis]) * layout->cells_per_unit[axis];
        float clamped = get_min(position, (float)(layout->cell_counts[axis] - 1));
        cell = cell * layout->cell_counts[axis] + (clamped > 0 ? (uint32_t)clamped : 0);
    }
    return cell;
}

void heed_js_instance_grid_build(heed_js_instance_grid* grid, const heed_box* box, const heed_mat4* transforms,
                                 uint32_t count) {
    uint32_t max_cell_count = get_max_cell_count(count);
    grid_layout layout = make_layout(bound_instances(grid, box, transforms, count), max_cell_count);

    // A counting sort. `cursors` holds each cell's size, and then its next free index.
    uint32_t* cursors = memset(grid->visible_cells, 0, max_cell_count * sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) {
        grid->indices[i] = get_cell(&layout, &grid->unsorted_boxes[i]);
        cursors[grid->indices[i]]++;
    }
    grid->cell_count = 0;
    for (uint32_t cell = 0, start = 0; cell < max_cell_count; cell++) {
        uint32_t size = cursors[cell];
        cursors[cell] = start;
        start += size;
        if (size > 0) {
            grid->cell_starts[++grid->cell_count] = start;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = cursors[grid->indices[i]]++;
        grid->instances[index] = i;
        grid->boxes[index] = grid->unsorted_boxes[i];
    }

    for (uint32_t cell = 0; cell < grid->cell_count; cell++) {
        heed_box bounds = EMPTY_BOX;
        for (uint32_t i = grid->cell_starts[cell]; i < grid->cell_starts[cell + 1]; i++) {
            include_box(&bounds, &grid->boxes[i]);
        }
        grid->cell_boxes[cell] = bounds;
    }
}

heed_result heed_js_instance_grid_mark(heed_js_instance_grid* grid, const heed_view* view) {
    const uint32_t* cells = grid->visible_cells;
    uint32_t cell_count = 0;
    heed_result result =
        heed_cull_boxes(view, grid->cell_boxes, grid->cell_count, sizeof(heed_box), grid->visible_cells, &cell_count);
    for (uint32_t i = 0; i < cell_count && result == HEED_OK; i++) {
        // Consecutive cells share a call.
        uint32_t start = grid->cell_starts[cells[i]];
        while (i + 1 < cell_count && cells[i + 1] == cells[i] + 1) {
            i++;
        }
        uint32_t box_count = grid->cell_starts[cells[i] + 1] - start;
        uint32_t visible_count = 0;
        result = heed_cull_boxes(view, grid->boxes + start, box_count, sizeof(heed_box), grid->indices, &visible_count);
        for (uint32_t j = 0; j < visible_count; j++) {
            uint32_t instance = grid->instances[start + grid->indices[j]];
            grid->visible_bits[instance / WORD_BITS] |= 1u << (instance % WORD_BITS);
        }
    }
    return result;
}

uint32_t heed_js_instance_grid_collect(heed_js_instance_grid* grid, uint32_t count) {
    uint32_t word_count = grid->cell_starts[grid->cell_count] / WORD_BITS + 1;
    uint32_t visible_count = 0;
    for (uint32_t word = 0; word < word_count; word++) {
        for (uint32_t bits = grid->visible_bits[word]; bits != 0; bits &= bits - 1) {
            uint32_t instance = word * WORD_BITS + (uint32_t)__builtin_ctz(bits);
            grid->indices[visible_count] = instance;
            visible_count += instance < count;
        }
        grid->visible_bits[word] = 0;
    }
    return visible_count;
}

const uint32_t* heed_js_instance_grid_get_indices(const heed_js_instance_grid* grid) {
    return grid->indices;
}
