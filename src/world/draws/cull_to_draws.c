// heed_world_cull_to_draws, which lists many views that the world keeps no state for. pass.h has the design.
#include "base/profiler.h"
#include "world/draws/cull.h"
#include "world/draws/occlusion.h"
#include "world/draws/plan.h"
#include "world/draws/proxy_pass.h"
#include "world/draws/sort.h"
#include "world/draws/views.h"
#include "world/proxies.h"

static heed_result begin_draw_pass(heed_world* world, const heed_view* views, uint32_t view_count,
                                   heed_draw_list* list) {
    HEED_TRY(heed_grow(&world->allocator, &world->draw_pass, 1, sizeof *world->draw_pass, 0));
    heed_draw_pass* pass = world->draw_pass;
    pass->list = list;
    pass->stores = world->stores;
    pass->kernels = heed_get_detail_kernels(world->kernels->name);
    pass->cull_node = heed_get_node_culler(world->kernels->name);
    HEED_TRY(heed_draw_pass_set_views(pass, views, view_count));
    heed_world_refresh_proxies(world);
    HEED_TRY(heed_update_draw_ranges(&pass->ranges, list, &pass->context.camera, world->stores));
    return heed_draw_pass_begin_occlusion(pass, views, &world->views, &world->scene, &world->workers);
}

static heed_result run_draw_pass(heed_world* world, const heed_view* views, uint32_t view_count, heed_draw_list* list) {
    const heed_profiler* profiler = &world->profiler;
    heed_result result;
    uint32_t job_count = 1;
    HEED_ZONE(profiler, "heed: draw views", result = begin_draw_pass(world, views, view_count, list));
    HEED_TRY(result);
    heed_draw_pass* pass = world->draw_pass;
    HEED_ZONE(profiler, "heed: draw plan", result = heed_draw_pass_plan(pass, &world->workers, &job_count));
    HEED_TRY(result);
    const heed_detail_camera* camera = &pass->context.camera;
    heed_fade_frame fade_frame = {heed_fade_clock_get_elapsed_ns(&list->fade_clock, camera), INFINITY};
    heed_proxy_resolver* resolvers;
    HEED_TRY(heed_world_begin_list_proxies(world, list, camera, fade_frame.elapsed_ns, job_count, &resolvers));
    HEED_ZONE(profiler, "heed: draw cull",
              result = heed_draw_pass_cull(pass, &world->workers, job_count, resolvers, &fade_frame));
    HEED_TRY(result);
    HEED_ZONE(profiler, "heed: draw sort", result = heed_draw_pass_sort(pass, &world->workers));
    HEED_TRY(result);
    for (uint32_t i = 0; i < job_count && resolvers != NULL; i++) {
        heed_proxy_resolver_commit(&resolvers[i]);
        fade_frame.nearest_distance = heed_min_float(fade_frame.nearest_distance, resolvers[i].nearest_distance);
    }
    heed_fade_clock_end_frame(&list->fade_clock, camera, fade_frame.nearest_distance);
    list->call_index++;
    return HEED_OK;
}

heed_result heed_world_cull_to_draws(heed_world* world, const heed_view* views, uint32_t view_count,
                                     heed_draw_list* list) {
    HEED_REQUIRE(world != NULL && views != NULL && list != NULL, HEED_ERROR_NULL_POINTER);
    HEED_REQUIRE(view_count >= 1 && view_count <= HEED_MAX_VIEWS, HEED_ERROR_TOO_MANY_VIEWS);
    heed_result result;
    HEED_ZONE(&world->profiler, "heed_world_cull_to_draws", result = run_draw_pass(world, views, view_count, list));
    return result;
}
