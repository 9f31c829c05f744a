// Holds random queries against the model, while objects are removed between their pages.
#include "world/model.h"

typedef enum query_kind {
    BY_STATE,
    BY_BAND,
    BY_SPHERE,
    BY_BOX,
    BY_FRUSTUM,
    QUERY_KIND_COUNT,
} query_kind;

typedef struct query {
    query_kind kind;
    uint32_t layers;
    const model_view* view;
    heed_filter filter;
    heed_sphere sphere;
    heed_box box;
    heed_frustum frustum;
    volume space;
} query;

static query random_query(model* m) {
    rng* r = &m->r;
    query q = {.kind = random_below(r, QUERY_KIND_COUNT)};
    q.layers = random_one_in(r, 3) ? random_below(r, 8) : HEED_ALL_LAYERS;
    q.view = &m->views[random_below(r, 1 + MAX_MODEL_VIEWS)];
    q.view = q.view->is_present ? q.view : m->views;
    q.filter.visibility = random_below(r, 3);
    q.filter.min_band = random_one_in(r, 2) ? 0 : random_below(r, MAX_MODEL_THRESHOLDS);
    q.filter.max_band = random_one_in(r, 2) ? UINT32_MAX : q.filter.min_band + random_below(r, 3);
    q.sphere.center = random_position(m);
    q.sphere.radius = random_float(r, 0, FIELD_RADIUS);
    q.box = heed_box_merge((heed_box){q.sphere.center, q.sphere.center},
                           heed_box_from_sphere((heed_sphere){random_position(m), 3}));

    heed_lens lens = random_camera(r, STYLE_OFF_CENTRE_LENS, 0, FIELD_RADIUS).view.camera.lens;
    lens.position = q.sphere.center;
    CHECK_OK(heed_frustum_from_lens(&lens, &q.frustum));
    heed_view planes = {.plane_count = 6};
    memcpy(planes.planes, q.frustum.planes, sizeof q.frustum.planes);
    q.space = make_volume(&planes);
    return q;
}

static heed_result run(const heed_world* world, const query* q, heed_page* page, heed_buckets* buckets) {
    switch (q->kind) {
    case BY_STATE:
        return heed_world_query(world, q->view->id, q->filter, page);
    case BY_BAND:
        return heed_world_query_by_band(world, q->view->id, q->filter, page, buckets);
    case BY_SPHERE:
        return heed_world_query_sphere(world, q->sphere, page);
    case BY_BOX:
        return heed_world_query_box(world, q->box, page);
    default:
        return heed_world_query_frustum(world, &q->frustum, page);
    }
}

static bool passes(heed_state state, heed_filter filter) {
    uint32_t excluded = heed_state_is_visible(state) ? HEED_HIDDEN : HEED_VISIBLE;
    return state != HEED_STATE_NEW && filter.visibility != excluded && heed_state_band(state) >= filter.min_band &&
           heed_state_band(state) <= filter.max_band;
}

static answer matches(const query* q, const model_object* object) {
    if (q->layers != HEED_ALL_LAYERS && (object->value.layers & q->layers) == 0) {
        return SURELY_NO;
    }
    switch (q->kind) {
    case BY_SPHERE:
        return touches_sphere(&object->value, q->sphere);
    case BY_BOX:
        return touches_box(&object->value, q->box);
    case BY_FRUSTUM:
        return touches_volume(&object->value, &q->space);
    default:
        return passes(q->view->states[object->id.slot], q->filter) ? SURELY_YES : SURELY_NO;
    }
}

/// Each array is exactly as large as the page says, so that a sanitizer sees any write beyond it.
static heed_page random_page(rng* r, uint32_t layers) {
    static const uint32_t capacities[] = {1, 7, 63, 64, 65, 300, MAX_MODEL_OBJECTS};
    heed_page page = heed_default_page();
    page.layers = layers;
    page.capacity = capacities[random_below(r, COUNT_OF(capacities))];
    uint32_t outputs = 1 + random_below(r, 3);
    page.slots = outputs & 1 ? calloc(page.capacity, sizeof *page.slots) : NULL;
    page.ids = outputs & 2 ? calloc(page.capacity, sizeof *page.ids) : NULL;
    page.user_data = random_one_in(r, 2) ? calloc(page.capacity, sizeof *page.user_data) : NULL;
    return page;
}

/// Checks that the page's arrays agree on a living object, and returns its slot.
static uint32_t read_entry(const model* m, const heed_page* page, uint32_t index) {
    CHECK(page->slots != NULL || page->ids != NULL);
    uint32_t slot = page->slots != NULL ? page->slots[index] : page->ids[index].slot;
    CHECK(slot < m->slot_count && is_alive(&m->objects[slot]));
    CHECK(page->ids == NULL || memcmp(&page->ids[index], &m->objects[slot].id, sizeof *page->ids) == 0);
    CHECK(page->user_data == NULL || page->user_data[index] == m->objects[slot].value.user_data);
    return slot;
}

void check_random_query(model* m) {
    static bool is_listed[MAX_MODEL_OBJECTS];
    memset(is_listed, 0, sizeof is_listed);
    query q = random_query(m);
    heed_page page = random_page(&m->r, q.layers);
    uint32_t band = 0, removals_left = random_below(&m->r, 3);
    do {
        heed_buckets buckets = {{0}};
        CHECK_OK(run(m->world, &q, &page, &buckets));
        CHECK(page.has_more ? page.count == page.capacity : page.count <= page.capacity);
        CHECK(q.kind != BY_BAND || (buckets.starts[0] == 0 && buckets.starts[HEED_MAX_THRESHOLDS + 1] == page.count));
        for (uint32_t i = 0; i < page.count; i++) {
            uint32_t slot = read_entry(m, &page, i);
            CHECK(!is_listed[slot]);
            is_listed[slot] = true;
            if (q.kind == BY_BAND) {
                CHECK(heed_state_band(q.view->states[slot]) >= band);
                band = heed_state_band(q.view->states[slot]);
                CHECK(buckets.starts[band] <= i && i < buckets.starts[band + 1]);
            }
        }
        m->counts->listed += page.count;
        if (page.has_more && removals_left > 0 && random_one_in(&m->r, 3)) {
            remove_objects(m, 20);
            removals_left--;
        }
    } while (page.has_more);

    FOR_EACH_OBJECT(m, object) {
        CHECK(is_allowed(is_listed[object->id.slot], matches(&q, object)));
    }
    free(page.slots);
    free(page.ids);
    free(page.user_data);
}
