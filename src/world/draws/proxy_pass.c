#include "world/draws/proxy_pass.h"

struct heed_proxy_pass {
    heed_proxy_resolver resolvers[HEED_MAX_JOBS];
    heed_proxy_context context;
    /// By view slot and then by group. Twice the view's generation stands for the call index, so the records of an
    /// earlier view in that slot do not apply.
    heed_switch_record* view_records[HEED_MAX_VIEWS];
};

static heed_result reserve_proxy_pass(heed_world* world) {
    return heed_grow(&world->allocator, &world->proxy_pass, 1, sizeof *world->proxy_pass, 0);
}

static heed_result reserve_switch_records(heed_tracked_allocator* allocator, heed_switch_record** records,
                                          heed_proxy_context* context) {
    if (heed_table_set_has_history(context->tables)) {
        HEED_TRY(heed_grow(allocator, records, context->proxies->capacity, sizeof **records, 0));
        context->records = *records;
    }
    return HEED_OK;
}

static heed_result begin_proxy_resolvers(heed_world* world, heed_draw_list* list, heed_proxy_context context,
                                         uint32_t job_count, heed_proxy_resolver** resolvers) {
    if (list->tables.has_fades) {
        HEED_TRY(heed_draw_list_enable_fade_buckets(list));
    }
    heed_proxy_pass* pass = world->proxy_pass;
    pass->context = context;
    for (uint32_t i = 0; i < job_count; i++) {
        HEED_TRY(heed_proxy_resolver_begin(&world->allocator, &pass->resolvers[i], &pass->context));
    }
    *resolvers = pass->resolvers;
    return HEED_OK;
}

heed_result heed_world_begin_list_proxies(heed_world* world, heed_draw_list* list, const heed_detail_camera* camera,
                                          int64_t elapsed_ns, uint32_t job_count, heed_proxy_resolver** resolvers) {
    *resolvers = NULL;
    if (world->proxies.count == 0) {
        return HEED_OK;
    }
    heed_proxy_context context = {&world->proxies, &list->tables, camera, NULL, list->call_index, elapsed_ns};
    HEED_TRY(reserve_proxy_pass(world));
    HEED_TRY(reserve_switch_records(&list->allocator, &list->switch_records, &context));
    return begin_proxy_resolvers(world, list, context, job_count, resolvers);
}

heed_result heed_world_begin_view_proxies(heed_world* world, heed_draw_list* list, const heed_detail_camera* camera,
                                          heed_view_id detail_view, heed_proxy_resolver** resolver) {
    *resolver = NULL;
    if (world->proxies.count == 0) {
        return HEED_OK;
    }
    heed_proxy_context context = {
        &world->proxies, &list->tables, camera, NULL, 2 * detail_view.generation, (int64_t)HEED_MAX_PERIOD_NS};
    HEED_TRY(reserve_proxy_pass(world));
    HEED_TRY(reserve_switch_records(&world->allocator, &world->proxy_pass->view_records[detail_view.slot], &context));
    return begin_proxy_resolvers(world, list, context, 1, resolver);
}

void heed_proxy_pass_destroy(heed_tracked_allocator* allocator, heed_proxy_pass* pass) {
    if (pass == NULL) {
        return;
    }
    for (uint32_t i = 0; i < HEED_MAX_JOBS; i++) {
        heed_proxy_resolver_release(allocator, &pass->resolvers[i]);
    }
    for (uint32_t i = 0; i < HEED_MAX_VIEWS; i++) {
        heed_release(allocator, pass->view_records[i]);
    }
    heed_release(allocator, pass);
}
