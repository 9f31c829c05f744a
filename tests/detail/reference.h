// The rules of levels of detail, in doubles and without heed's arithmetic. Where rounding could decide, they allow
// both.
#pragma once

#include "support/cameras.h"
#include "support/check.h"

enum {
    MAX_TEST_TABLES = 8,
    /// As a last level, it holds nothing back.
    NO_HISTORY = HEED_MAX_LEVELS,
};

typedef struct table_set {
    heed_detail_table items[MAX_TEST_TABLES];
    uint32_t count;
} table_set;

/// For sizes of about `size`, and distances of about `sight`.
table_set random_tables(rng* r, double size, double sight);

/// Now and then HEED_NO_TABLE, or past the last table of any set.
uint16_t random_table_index(rng* r);

heed_draw_list* create_list(const table_set* tables);

/// The sphere that gives an object its size, and the distance from a view's reference point to the object's own bounds.
typedef struct reference_sphere {
    point center;
    double radius, distance;
} reference_sphere;

/// `transform` is null, or has perpendicular axes. A transformed box needs a view that ignores no axis.
reference_sphere reference_sphere_from_sphere(const heed_view* view, heed_sphere sphere, const heed_mat4* transform);
reference_sphere reference_sphere_from_box(const heed_view* view, heed_box box, const heed_mat4* transform);
reference_sphere reference_sphere_from_object(const heed_view* view, const heed_object* object);

typedef struct level_range {
    uint8_t finest, coarsest;
} level_range;

#define EMPTY_HISTORY ((level_range){NO_HISTORY, NO_HISTORY})

/// What a list says of one object.
typedef struct draw {
    bool is_drawn, is_fading;
    uint8_t level;
    uint16_t table;
    float fade;
} draw;

/// Checks the form of the batches, and writes a draw for each index below `count`.
void read_view_draws(heed_draws result, bool is_ascending, draw* draws, uint32_t count);
void read_draws(const heed_draw_list* list, bool is_ascending, draw* draws, uint32_t count);

static inline bool is_same_draw(draw a, draw b) {
    return a.is_drawn == b.is_drawn && a.is_fading == b.is_fading && a.level == b.level && a.table == b.table &&
           a.fade == b.fade;
}

/// How often each rule was exercised, so that a run can assert its own coverage.
typedef struct draw_counts {
    uint64_t checked, undecided, coarse, fading, held, too_small, too_far, fading_by_distance;
} draw_counts;

/// Checks the draw of a visible object, and returns its history from now on.
level_range check_draw(const test_camera* camera, const table_set* tables, uint16_t table, reference_sphere bounds,
                       level_range history, draw actual, draw_counts* coverage);

void check_draw_counts(draw_counts coverage, bool has_history);
