#include "world/draws/proxy_resolver.h"

#include "geometry/dvec3.h"

/// How a group's proxy, or its children, are drawn.
typedef enum member_state {
    MEMBER_UNRESOLVED,
    MEMBER_HIDDEN,
    MEMBER_OPAQUE,
    MEMBER_FADING_OUT,
    MEMBER_FADING_IN,
} member_state;

typedef struct heed_group_state {
    /// The weight of the proxy that causes the fade, if there is one.
    float weight;
    /// Each is a member_state. A link's lowest bit is the index, so the children come first.
    uint8_t members[2];
    /// Whether the proxy itself was found visible.
    bool is_proxy_visible;
} heed_group_state;

heed_result heed_proxy_resolver_begin(heed_tracked_allocator* allocator, heed_proxy_resolver* resolver,
                                      const heed_proxy_context* context) {
    while (resolver->resolved_count > 0) {
        resolver->states[resolver->resolved_groups[--resolver->resolved_count]] = (heed_group_state){0};
    }
    resolver->context = context;
    resolver->nearest_distance = INFINITY;
    uint32_t capacity = context->proxies->capacity, record_count = context->records != NULL ? capacity : 0;
    HEED_TRY(heed_grow(allocator, &resolver->states, capacity, sizeof *resolver->states, 0));
    HEED_TRY(heed_grow(allocator, &resolver->new_records, record_count, sizeof *resolver->new_records, 0));
    return heed_grow(allocator, &resolver->resolved_groups, capacity, sizeof *resolver->resolved_groups, 0);
}

void heed_proxy_resolver_release(heed_tracked_allocator* allocator, heed_proxy_resolver* resolver) {
    heed_release(allocator, resolver->states);
    heed_release(allocator, resolver->new_records);
    heed_release(allocator, resolver->resolved_groups);
}

void heed_proxy_resolver_commit(const heed_proxy_resolver* resolver) {
    heed_switch_record* records = resolver->context->records;
    for (uint32_t i = 0; i < resolver->resolved_count && records != NULL; i++) {
        uint32_t group = resolver->resolved_groups[i];
        heed_switch_record record = resolver->new_records[group];
        // Beyond the overrun, it depends on storage whether a child is visited, so only the proxy itself leaves
        // history.
        if (!record.is_beyond_overrun || resolver->states[group].is_proxy_visible) {
            records[group] = record;
        }
    }
}

// ---- One group ----

/// Applies hysteresis and a timed fade to the group's record. Returns the proxy's weight.
static float advance_switch_record(const heed_proxy_context* context, const heed_proxy_group* group,
                                   const heed_level_table* table, double size, heed_switch_record* record) {
    heed_switch_record last = *record;
    bool applies = last.serial == group->serial && heed_is_recent_call(last.call_index, context->call_index);
    bool is_held = applies && !last.is_replacing;
    bool is_replacing = (is_held ? size * table->hysteresis_factor : size) < group->switch_size;
    bool is_beyond_overrun = size * table->overrun_factor < group->switch_size;
    *record = (heed_switch_record){context->call_index, group->serial, 0, is_replacing, is_beyond_overrun};
    if (applies && !is_beyond_overrun) {
        record->fade_offset_ns = heed_advance_fade(last.fade_offset_ns, last.is_replacing - is_replacing,
                                                   table->fade_duration_ns, context->elapsed_ns);
    }
    if (record->fade_offset_ns != 0) {
        return heed_compute_fade_weight(record->fade_offset_ns, table->fade_duration_ns);
    }
    return is_replacing;
}

/// The weight of the group's proxy, which is 0 if only the children are drawn and 1 if only the proxy is.
static float compute_proxy_weight(heed_proxy_resolver* resolver, uint32_t index) {
    const heed_proxy_context* context = resolver->context;
    const heed_proxy_group* group = &context->proxies->groups[index];
    const heed_level_table* table = heed_table_set_get(context->tables, group->table);
    const heed_detail_camera* camera = context->camera;
    double distance = heed_vec3_measure_distance(group->sphere.center, camera->eye);
    double size = (double)group->sphere.radius * camera->factor / (camera->is_orthographic ? 1 : distance);
    // A size that cannot be measured is below only an infinite switch size.
    size = size < FLT_MAX ? size : FLT_MAX;
    if (table->fade_duration_ns > 0) {
        resolver->nearest_distance = heed_min_float(resolver->nearest_distance, (float)distance);
    }
    if (context->records != NULL && table->overrun_factor > 1) {
        resolver->new_records[index] = context->records[index];
        return advance_switch_record(context, group, table, size, &resolver->new_records[index]);
    }
    if (size < group->switch_size) {
        return 1;
    }
    double fade_width = (double)group->switch_size * table->fade;
    return size < group->switch_size + fade_width ? (float)(1 - (size - group->switch_size) / fade_width) : 0;
}

/// The group's parent must have been resolved.
static heed_group_state compute_group_state(heed_proxy_resolver* resolver, uint32_t index) {
    uint32_t parent = resolver->context->proxies->groups[index].parent;
    heed_group_state outer =
        parent != HEED_NONE ? resolver->states[parent] : (heed_group_state){.members = {MEMBER_OPAQUE}};
    if (resolver->context->records != NULL) {
        resolver->new_records[index] = (heed_switch_record){0};
    }
    uint8_t inherited = outer.members[0];
    if (inherited == MEMBER_HIDDEN) {
        return (heed_group_state){.members = {MEMBER_HIDDEN, MEMBER_HIDDEN}};
    }
    float weight = compute_proxy_weight(resolver, index);
    if (inherited == MEMBER_OPAQUE && weight > 0 && weight < 1) {
        return (heed_group_state){.weight = weight, .members = {MEMBER_FADING_OUT, MEMBER_FADING_IN}};
    }
    // A draw has one fade, so inside a fading group the switch is made halfway.
    if (weight < 0.5f) {
        return (heed_group_state){.weight = outer.weight, .members = {inherited, MEMBER_HIDDEN}};
    }
    return (heed_group_state){.weight = outer.weight, .members = {MEMBER_HIDDEN, inherited}};
}

/// Resolves the group and those above it, from the top down.
static HEED_NOINLINE void resolve_group(heed_proxy_resolver* resolver, uint32_t group) {
    uint32_t first = resolver->resolved_count;
    while (group != HEED_NONE && resolver->states[group].members[0] == MEMBER_UNRESOLVED) {
        resolver->resolved_groups[resolver->resolved_count++] = group;
        group = resolver->context->proxies->groups[group].parent;
    }
    for (uint32_t i = resolver->resolved_count; i-- > first;) {
        resolver->states[resolver->resolved_groups[i]] = compute_group_state(resolver, resolver->resolved_groups[i]);
    }
}

// ---- Blocks ----

heed_resolved_lanes heed_proxy_resolver_filter(heed_proxy_resolver* resolver, const uint32_t* links, uint64_t lanes) {
    heed_group_state* states = resolver->states;
    heed_resolved_lanes result = {lanes, 0};
    while (lanes != 0) {
        uint32_t lane = heed_pop_lowest_bit(&lanes), link = links[lane];
        if (link == HEED_NONE) {
            continue;
        }
        heed_group_state* group = &states[heed_proxy_link_get_group(link)];
        if (group->members[0] == MEMBER_UNRESOLVED) {
            resolve_group(resolver, heed_proxy_link_get_group(link));
        }
        if (heed_proxy_link_is_proxy(link)) {
            group->is_proxy_visible = true;
        }
        uint8_t state = group->members[link % 2];
        result.drawn &= ~((uint64_t)(state == MEMBER_HIDDEN) << lane);
        result.fading |= (uint64_t)(state >= MEMBER_FADING_OUT) << lane;
    }
    return result;
}

void heed_proxy_resolver_apply_fades(const heed_proxy_resolver* resolver, const uint32_t* links, uint64_t lanes,
                                     heed_unsorted_draws draws) {
    const heed_table_set* tables = resolver->context->tables;
    while (lanes != 0) {
        uint32_t lane = heed_pop_lowest_bit(&lanes);
        heed_group_state state = resolver->states[heed_proxy_link_get_group(links[lane])];
        heed_bucket_info bucket = tables->buckets[draws.buckets[lane]];
        const heed_level_table* table = heed_table_set_get(tables, bucket.table);
        // The object's own fade to a level is made halfway. Its own fade to nothing still limits what shows of it.
        uint32_t level = bucket.level;
        float own_fade = bucket.is_fading != 0 ? draws.fades[lane] : 0;
        if (bucket.is_fading == HEED_FADE_TO_NEXT_LEVEL && 2 * (level + 1) < table->row_count) {
            level += own_fade >= 0.5f;
            own_fade = 0;
        }
        if (state.members[links[lane] % 2] == MEMBER_FADING_OUT) {
            draws.buckets[lane] = heed_table_set_get_fade_bucket(tables, table, level, HEED_FADE_OUT);
            draws.fades[lane] = heed_max_float(state.weight, own_fade);
        } else {
            draws.buckets[lane] = heed_table_set_get_fade_bucket(tables, table, level, HEED_FADE_IN);
            draws.fades[lane] = heed_min_float(state.weight, 1 - own_fade);
        }
    }
}
