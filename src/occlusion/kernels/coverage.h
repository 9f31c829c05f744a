// Proves that polygons in front of an object cover all of its footprint.
//
// It takes a piece of the footprint, finds a polygon over the piece's middle, and splits off the parts that the polygon
// does not cover. The object is hidden when no piece is left. This works on geometry and not on samples, and needs no
// adjacency, so meshes that merely meet or cross hide things together. occlusion/polygons.h has the error bound.
#pragma once

#include "occlusion/kernels/pieces.h"
#include "occlusion/kernels/search.h"

/// These are fractions of the seal. A corner that is within the first of an edge needs no split. The rest of the seal
/// is for the errors of later splits.
#define ACCEPTANCE_FRACTION 0.85f
/// A piece whose middle is not well inside an edge is split this far outside it, so that the middle is still covered.
#define SPLIT_FRACTION (CHOICE_FRACTION + 0.1f)

/// In pixels, how much a footprint is grown for the rounding of its sides and its middle.
#define FOOTPRINT_SLACK 0x1p-6f

/// In pixels, the sum of a width and a height. See are_corners_covered.
#define MIN_PROBED_SPAN 200.0f

enum {
    /// A proof fails if it needs more pieces at once.
    MAX_PIECES = 160,
    /// The most that one polygon can add: one for each plane and side, and one more.
    MAX_PIECES_PER_POLYGON = HEED_POLYGON_PLANES + 4 + 1,
};

/// Its pieces are relative to `origin`, the middle of its rectangle, so that a small footprint has small errors.
typedef struct coverage_proof {
    polygon_search search;
    /// For each of a polygon's planes, the value above which it is clear of the rectangle.
    float clear_limits[8];
    float origin[2], half_size[2];
    /// For split_piece.
    float error;
    /// The last polygon that was subtracted, and how many were.
    uint32_t last_polygon, polygon_count;
    uint32_t piece_count;
    piece pieces[MAX_PIECES];
} coverage_proof;

/// One polygon's subtraction from a piece.
typedef struct subtraction {
    const heed_polygon* polygon;
    const heed_rectangle* bounds;
    /// The planes' values at the proof's origin.
    float offsets[8];
    float middle[2];
} subtraction;

/// Sets the offsets. Returns a bit for each of the polygon's planes that is not clear of the proof's rectangle.
HEED_INLINE uint32_t find_crossing_planes(const coverage_proof* proof, subtraction* step) {
    uint32_t planes = 0;
    FOR_PLANES(first) {
        wide_float offsets = evaluate_planes(step->polygon, first, proof->origin[0], proof->origin[1]);
        wide_float min_values = wide_sub(offsets, compute_plane_spreads(step->polygon, first, proof->half_size));
        wide_write(step->offsets + first, offsets);
        planes |= wide_bits(wide_less_equal(min_values, wide_read(proof->clear_limits + first))) << first;
    }
    return planes & (uint32_t)heed_low_bits(HEED_POLYGON_PLANES);
}

/// Returns a bit for each side of the polygon's bounds that a corner is beyond, after those of the planes. The seal
/// would otherwise draw a sharp corner of the polygon out into a long spike.
HEED_INLINE uint32_t find_crossing_sides(const coverage_proof* proof, const subtraction* step, const piece* rest) {
    float tolerance = ACCEPTANCE_FRACTION * proof->search.view->polygons.seal;
    uint32_t sides = 0;
    FOR_PART(part) {
        wide_mask are_beyond[4] = {wide_below(rest->x[part], step->bounds->low[0] - proof->origin[0] - tolerance),
                                   wide_below(rest->y[part], step->bounds->low[1] - proof->origin[1] - tolerance),
                                   wide_above(rest->x[part], step->bounds->high[0] - proof->origin[0] + tolerance),
                                   wide_above(rest->y[part], step->bounds->high[1] - proof->origin[1] + tolerance)};
        wide_mask is_beyond = wide_or(wide_or(are_beyond[0], are_beyond[1]), wide_or(are_beyond[2], are_beyond[3]));
        for (uint32_t side = 0; side < 4 && HEED_UNLIKELY(wide_bits(is_beyond) != 0); side++) {
            sides |= (uint32_t)(wide_bits(are_beyond[side]) != 0) << (HEED_POLYGON_PLANES + side);
        }
    }
    return sides;
}

/// Returns whether one of the polygon's planes or sides cuts the piece. If so, it writes the value at each corner of
/// the line to split along, less `shift`.
HEED_INLINE bool evaluate_cut(const coverage_proof* proof, const subtraction* step, uint32_t index, const piece* rest,
                              wide_float values[PARTS], float* shift) {
    const heed_polygon* polygon = step->polygon;
    float seal = proof->search.view->polygons.seal;
    if (index < HEED_DEPTH_PLANE) {
        heed_half_plane edge = {polygon->by_x[index], polygon->by_y[index], step->offsets[index]};
        bool is_well_inside = edge.by_x * step->middle[0] + edge.by_y * step->middle[1] + edge.offset > seal / 8;
        *shift = is_well_inside ? 0 : SPLIT_FRACTION * seal;
        return evaluate_corners(rest, edge, -ACCEPTANCE_FRACTION * seal, values);
    }
    if (index == HEED_DEPTH_PLANE) {
        const occludee* target = proof->search.target;
        heed_half_plane depth = heed_polygon_get_plane(polygon, HEED_DEPTH_PLANE);
        heed_half_plane in_front = {depth.by_x, depth.by_y, step->offsets[index] - target->nearest};
        *shift = -compute_depth_clearance(depth, target->nearest);
        return evaluate_corners(rest, in_front, 0, values) && polygon->min_inverse_depth <= target->nearest &&
               !is_behind_plane(&proof->search.view->projection, target, depth);
    }
    uint32_t side = index - HEED_POLYGON_PLANES, axis = side % 2;
    float sign = side < 2 ? 1 : -1, position = side < 2 ? step->bounds->low[axis] : step->bounds->high[axis];
    heed_half_plane inside = {axis == 0 ? sign : 0, axis == 1 ? sign : 0, sign * (proof->origin[axis] - position)};
    *shift = SPLIT_FRACTION * seal;
    return evaluate_corners(rest, inside, -ACCEPTANCE_FRACTION * seal, values);
}

/// Pushes the parts of `rest` that the polygon does not cover. Returns false if the proof has to give up.
HEED_INLINE bool subtract_polygon(coverage_proof* proof, subtraction* step, piece rest) {
    uint32_t cuts = find_crossing_planes(proof, step), first_piece = proof->piece_count;
    uint32_t edges = cuts & (uint32_t)heed_low_bits(HEED_DEPTH_PLANE);
    for (bool may_have_spike = (edges & (edges - 1)) != 0; cuts != 0;) {
        wide_float values[PARTS];
        float shift;
        if (evaluate_cut(proof, step, heed_lowest_bit(cuts), &rest, values, &shift)) {
            piece* outside = &proof->pieces[proof->piece_count++];
            proof->search.cost += HEED_COST_OF_SPLIT;
            if (HEED_UNLIKELY(rest.count == MAX_PIECE_CORNERS)) {
                *outside = rest;
                halve_piece(outside, &proof->pieces[proof->piece_count++]);
                return true;
            }
            if (!split_piece(&rest, values, shift, proof->error, outside)) {
                return false;
            }
        }
        cuts &= cuts - 1;
        if (cuts == 0 && may_have_spike) {
            cuts = find_crossing_sides(proof, step, &rest);
            may_have_spike = false;
        }
    }
    // Each split may have moved an edge of `rest` outward. If that could add up to more than the seal has left, `rest`
    // is checked again.
    float drift = (float)(proof->piece_count - first_piece) * 3 * proof->error;
    if (HEED_UNLIKELY(drift > (1 - ACCEPTANCE_FRACTION) * proof->search.view->polygons.seal)) {
        proof->pieces[proof->piece_count++] = rest;
    }
    return true;
}

HEED_INLINE bool cover_rectangle(coverage_proof* proof, heed_rectangle rectangle) {
    const heed_polygon_set* set = &proof->search.view->polygons;
    for (int axis = 0; axis < 2; axis++) {
        proof->origin[axis] = (rectangle.low[axis] + rectangle.high[axis]) / 2;
        proof->half_size[axis] = (rectangle.high[axis] - rectangle.low[axis]) / 2 + FOOTPRINT_SLACK;
    }
    proof->error = heed_max_float(proof->half_size[0], proof->half_size[1]) * 0x1p-21f;
    proof->piece_count = 0;
    piece next = make_rectangular_piece(proof->half_size[0], proof->half_size[1]);
    subtraction step;
    step.middle[0] = step.middle[1] = 0;
    for (;;) {
        uint32_t index =
            find_polygon(&proof->search, proof->origin[0] + step.middle[0], proof->origin[1] + step.middle[1]);
        if (index == HEED_NONE) {
            return false;
        }

        proof->last_polygon = index;
        proof->polygon_count++;
        step.polygon = &set->polygons[index];
        step.bounds = &set->bounds[index];
        if (!subtract_polygon(proof, &step, next)) {
            return false;
        }
        if (proof->piece_count == 0 || proof->piece_count > MAX_PIECES - MAX_PIECES_PER_POLYGON) {
            return proof->piece_count == 0;
        }
        next = proof->pieces[--proof->piece_count];
        step.middle[0] = average_four_corners(next.x, next.count);
        step.middle[1] = average_four_corners(next.y, next.count);
    }
}

/// A large footprint that shows at all mostly does so at a corner, which a proof might reach only after much work. This
/// may miss a plane that the target is wholly behind.
HEED_INLINE bool are_corners_covered(polygon_search* search, const heed_rectangle* footprint) {
    for (int corner = 0; corner < 4; corner++) {
        if (find_polygon(search, corner % 2 ? footprint->high[0] : footprint->low[0],
                         corner / 2 ? footprint->high[1] : footprint->low[1]) == HEED_NONE) {
            return false;
        }
    }
    return true;
}

typedef struct coverage_result {
    bool is_hidden;
    /// If it is hidden, the polygon that does that alone, or HEED_NONE.
    uint32_t sole_polygon;
    /// If it is not, where it shows. The inverse depth is infinite if the proof has given up.
    uncovered_point uncovered;
    /// In work units.
    int32_t cost;
} coverage_result;

/// Gives up after about `max_cost` work units.
static void prove_coverage(const heed_occlusion_view* view, const occludee* target, recent_polygons* recent,
                           int32_t max_cost, coverage_result* result) {
    coverage_proof proof;
    begin_search(&proof.search, view, target, recent, max_cost);
    write_plane_limits(proof.clear_limits, 2 * view->polygons.seal, target->nearest);

    proof.last_polygon = HEED_NONE;
    proof.polygon_count = 0;
    heed_rectangle whole = target->footprint, tile = whole;
    bool is_large = (whole.high[0] - whole.low[0]) + (whole.high[1] - whole.low[1]) > MIN_PROBED_SPAN;
    result->is_hidden = !is_large || !target->is_optional || are_corners_covered(&proof.search, &whole);
    while (result->is_hidden) {
        for (int axis = 0; axis < 2; axis++) {
            tile.high[axis] = heed_min_float(tile.low[axis] + HEED_MAX_PROOF_SIZE, whole.high[axis]);
        }
        result->is_hidden = cover_rectangle(&proof, tile);
        bool is_last_in_row = tile.high[0] == whole.high[0];
        if (is_last_in_row && tile.high[1] == whole.high[1]) {
            break;
        }
        tile.low[0] = is_last_in_row ? whole.low[0] : tile.high[0];
        tile.low[1] = is_last_in_row ? tile.high[1] : tile.low[1];
    }
    result->sole_polygon = proof.polygon_count == 1 ? proof.last_polygon : HEED_NONE;
    result->uncovered = proof.search.uncovered;
    result->cost = proof.search.cost;
}
