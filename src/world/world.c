// Creating, configuring and destroying a world.
#include "world/world.h"

#include "base/profiler.h"
#include "base/sized.h"
#include "world/draws/pass.h"
#include "world/draws/proxy_pass.h"

void heed_world_def_init(heed_world_def* def, size_t size) {
    heed_world_def defaults = {.upkeep_budget = 4096};
    heed_write_sized(def, size, &defaults, sizeof defaults);
}

heed_result heed_world_create(const heed_world_def* def, heed_world** world) {
    HEED_READ_SIZED(heed_world_def, def);
    HEED_REQUIRE(world != NULL, HEED_ERROR_NULL_POINTER);
    heed_tracked_allocator allocator;
    const heed_kernels* kernels;
    heed_band_table bands = {0};
    HEED_TRY(heed_tracked_allocator_init(&allocator, &def->allocator));
    HEED_TRY(heed_check_workers(&def->workers));
    HEED_TRY(heed_check_profiler(&def->profiler));
    HEED_TRY(heed_find_kernels(def->kernel, &kernels));
    HEED_TRY(heed_set_band_table(&bands, &def->bands));

    heed_world* created = heed_allocate(&allocator, 1, sizeof *created);
    HEED_REQUIRE(created != NULL, HEED_ERROR_OUT_OF_MEMORY);
    *created = (heed_world){.allocator = allocator,
                            .workers = def->workers,
                            .kernels = kernels,
                            .profiler = def->profiler,
                            .bands = bands,
                            .events.is_enabled = true,
                            .revision = 1};
    heed_store_def store_def = {&created->allocator,    &created->slots,    kernels,          def->upkeep_budget,
                                def->index_movers != 0, &created->revision, &created->proxies};
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        heed_store_init(&created->stores[shape], shape, store_def, 1);
    }
    heed_scene_init(&created->scene, &created->allocator);
    heed_result result = heed_world_reserve(created, def->sphere_capacity, def->box_capacity);
    if (result != HEED_OK) {
        heed_world_destroy(created);
        return result;
    }
    *world = created;
    return HEED_OK;
}

void heed_world_destroy(heed_world* world) {
    if (world == NULL) {
        return;
    }
    for (; world->changes.first != NULL; heed_change_set_close(world->changes.first)) {
        for (uint32_t slot = 0; slot < world->slots.count; slot++) {
            world->changes.first->forget(world->changes.first,
                                         (heed_object_id){slot, world->slots.items[slot].generation}, 0);
        }
    }
    while (world->views.count > 0) {
        heed_view_set_remove(&world->views, world->stores, world->views.items[0]);
    }
    while (world->views.removed_count > 0) {
        heed_view_set_release_last_removed(&world->views, world->stores);
    }
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        heed_store_release(&world->stores[shape]);
    }
    heed_draw_pass_destroy(&world->allocator, world->draw_pass);
    heed_proxy_set_release(&world->allocator, &world->proxies);
    heed_proxy_pass_destroy(&world->allocator, world->proxy_pass);
    heed_scene_release(&world->scene);
    heed_event_list_release(&world->allocator, &world->events);
    heed_work_list_release(&world->allocator, &world->work);
    heed_release(&world->allocator, world->mover_grid.cell_views);
    heed_release(&world->allocator, world->slots.items);
    heed_release(&world->allocator, world);
}

heed_scene* heed_world_get_scene(heed_world* world) {
    return world != NULL ? &world->scene : NULL;
}

heed_result heed_world_set_bands(heed_world* world, const heed_bands* bands) {
    HEED_REQUIRE(world != NULL, HEED_ERROR_NULL_POINTER);
    return heed_set_band_table(&world->bands, bands);
}
