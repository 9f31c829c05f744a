#include "interest/nearest.h"

#include "geometry/boxes.h"
#include "interest/interest.h"

/// Lowers `nearest` to the scaled distance to the object's bounds, and if that is 0, the unscaled one to their centre.
static void measure_from_viewpoint(const heed_objects* objects, uint32_t slot, const heed_viewpoint* viewpoint,
                                   heed_distance_key* nearest) {
    const float* low = objects->cores[slot].values;
    const float* high = objects->extents != NULL ? objects->extents[slot].values : low;
    const double position[] = {viewpoint->position.x, viewpoint->position.y, viewpoint->position.z};
    double to_bounds = 0, to_center = 0;
    HEED_UNROLL
    for (uint32_t axis = 0; axis < 3; axis++) {
        double below = low[axis] - position[axis], above = position[axis] - high[axis];
        double gap = below > above ? below : above, factor = viewpoint->ignored_axis != HEED_AXIS_X + axis;
        gap = gap > 0 ? gap : 0;
        to_bounds += factor * gap * gap;
        to_center += factor * (below - above) * (below - above) / 4;
    }
    double distance = sqrt(to_bounds) - low[3];
    distance = (distance > 0 ? distance : 0) * (objects->extents != NULL ? high[3] : 1) * viewpoint->scale;
    nearest->distance = heed_min_float(nearest->distance, (float)distance);
    if (distance == 0) {
        nearest->center_distance = heed_min_float(nearest->center_distance, (float)sqrt(to_center));
    }
}

void heed_interest_measure(const heed_change_set* change_set, uint32_t slot, heed_distance_key* nearest) {
    const heed_interest* interest = (const heed_interest*)change_set;
    uint32_t location = heed_interest_get_location(interest, slot);
    HEED_FOR_EACH_SUBSCRIPTION(subscription, &interest->subscriptions, &interest->blocks, location) {
        // Only observers in the nearest band are measured, since they earn the tier. Hysteresis may hold a slightly
        // nearer one in the next band.
        const heed_observer_state* observer = heed_interest_get_subscriber(interest, subscription);
        if (heed_state_band(heed_interest_get_band(interest, subscription, location)) == interest->source.bands[slot] &&
            observer->is_counting && (observer->layers & heed_blocks_get_layers(&interest->blocks, location)) != 0 &&
            observer->viewpoint.instance == interest->objects.infos[slot].instance) {
            measure_from_viewpoint(&interest->objects, slot, &observer->viewpoint, nearest);
        }
    }
}

static uint8_t find_nearest_band(const heed_interest* interest, uint32_t location) {
    uint32_t nearest = HEED_BEYOND;
    HEED_FOR_EACH_SUBSCRIPTION(subscription, &interest->subscriptions, &interest->blocks, location) {
        uint32_t band = heed_state_band(heed_interest_get_band(interest, subscription, location));
        if (band < nearest && heed_interest_get_subscriber(interest, subscription)->is_counting) {
            nearest = band;
        }
        if (nearest == 0) {
            break;
        }
    }
    return (uint8_t)nearest;
}

/// Marks the objects whose nearest bands may differ because of this observer.
static void mark_stale_nearest_bands(heed_interest* interest, const heed_observer_state* observer, bool is_counting) {
    const heed_pair_change* changes = heed_interest_get_changes(interest, observer);
    for (uint32_t i = 0; observer->is_counting && i < observer->change_count; i++) {
        uint32_t slot = heed_blocks_get_slot(&interest->blocks, changes[i].location);
        uint32_t nearest = interest->source.bands[slot];
        if (heed_state_band(changes[i].previous_band) == nearest || heed_state_band(changes[i].band) < nearest) {
            heed_sparse_add(&interest->stale_nearest_bands, slot);
        }
    }
    heed_pair_columns columns = heed_interest_get_columns(interest, observer);
    for (uint32_t pair = 0;
         is_counting != observer->is_counting && pair < observer->subscriptions.count * HEED_LANE_COUNT; pair++) {
        if (!heed_pair_columns_is_pair_empty(&columns, pair)) {
            uint32_t location = heed_pair_columns_get_location(&columns, pair);
            heed_sparse_add(&interest->stale_nearest_bands, heed_blocks_get_slot(&interest->blocks, location));
        }
    }
}

void heed_interest_update_nearest_bands(heed_interest* interest) {
    bool has_readers = heed_change_set_has_band_readers(&interest->change_set), is_any_counting = false;
    for (uint32_t slot = 0; slot < interest->observers.slots.count; slot++) {
        heed_observer_state* observer = &interest->observers.items[slot];
        bool is_counting =
            has_readers && observer->phase == HEED_OBSERVER_PRESENT && observer->settings.counts_for_budgets;
        if (is_counting || observer->is_counting) {
            mark_stale_nearest_bands(interest, observer, is_counting);
            observer->is_counting = is_counting;
        }
        is_any_counting |= is_counting;
    }
    if (!is_any_counting) {
        heed_change_set_set_counting(&interest->change_set, false);
    }
    HEED_FOR_EACH(slot, &interest->stale_nearest_bands) {
        uint32_t location = interest->objects.locations[slot];
        if (location != HEED_NONE) {
            uint8_t band = is_any_counting ? find_nearest_band(interest, location) : HEED_BEYOND;
            heed_change_set_set_band(&interest->change_set, slot, band);
        }
    }
    heed_sparse_clear(&interest->stale_nearest_bands);
    heed_change_set_set_counting(&interest->change_set, is_any_counting);
}
