#include "harness/server_fixture.h"

#include "harness/cpu_time.h"
#include "harness/options.h"
#include "harness/workers.h"
#include "utility/host.h"

#include <stdlib.h>

/// Entity i gets slot i, and so does observer i.
static void start_heed(server_fixture* server) {
    const field* entities = &server->scene.entities;
    heed_world_def world_def = heed_default_world_def();
    world_def.sphere_capacity = entities->count;
    world_def.bands = get_field_bands(entities);
    world_def.kernel = get_selected_kernel();
    if (server->def.has_two_workers) {
        world_def.workers = make_two_workers();
    }
    require(heed_world_create(&world_def, &server->world));
    heed_object_def object = heed_default_object_def();
    server->ids = allocate_zeroed(entities->count, sizeof *server->ids);
    require(heed_world_add_spheres(server->world, &object, entities->spheres, entities->count, sizeof(heed_sphere),
                                   nullptr, server->ids));
    if (server->def.strategy == SERVE_BY_ROW) {
        require(heed_world_set_rows(server->world, 0, server->ids, entities->mover_count));
    }

    heed_interest_def interest_def = heed_default_interest_def();
    interest_def.world = server->world;
    interest_def.observer_capacity = server->scene.observer_count;
    interest_def.track_changes = server->def.tracks_changes;
    require(heed_interest_create(&interest_def, &server->interest));
    for (uint32_t i = 0; server->def.scene.matches == MATCHES_OVERLAPPING && i < entities->count; i++) {
        require(heed_interest_set_instances(server->interest, &server->ids[i], &(uint32_t){i % MATCH_COUNT}, 1, 0));
    }
    server->observers = allocate_zeroed(server->scene.observer_count, sizeof *server->observers);
    heed_observer observer = heed_default_observer();
    for (uint32_t i = 0; i < server->scene.observer_count; i++) {
        observer.target = server->ids[i];
        require(heed_interest_add_observer(server->interest, &observer, &server->observers[i]));
    }
    if (!server->def.omits_sends) {
        require(heed_interest_set_payloads(server->interest, server->ids, server->scene.payloads, entities->count,
                                           sizeof(heed_payload)));
    }
}

/// Send lists do the work of the preset's replication channel, so the budget gets a copy of its AI channel alone.
static void start_budget(server_fixture* server) {
    heed_budget_def def = heed_default_budget_def();
    def.world = server->world;
    def.preset = HEED_PRESET_SERVER;
    heed_budget* preset;
    require(heed_budget_create(&def, &preset));
    heed_channel_def channel = heed_default_channel_def();
    require(heed_budget_get_channel(preset, HEED_SERVER_AI, &channel));
    heed_budget_destroy(preset);

    def.preset = HEED_PRESET_NONE;
    def.capacity = server->scene.entities.count;
    def.sleep_without_views = 1;
    require(heed_budget_create(&def, &server->budget));
    require(heed_budget_add_channel(server->budget, &channel, nullptr));
    require(heed_budget_add_members(server->budget, server->ids, def.capacity));
    // Pacing would otherwise still be waking the first members when the timing starts.
    require(heed_budget_snap(server->budget));
}

server_fixture* make_server(server_def def) {
    server_fixture* server = allocate_zeroed(1, sizeof *server);
    server->def = def;
    server->scene = make_server_scene(def.scene);
    server->record = make_event_log();
    if (def.strategy == SERVE_BY_GRID) {
        server->grid = make_grid_baseline(&server->scene);
    } else {
        start_heed(server);
    }
    if (def.has_budget) {
        start_budget(server);
    }
    return server;
}

void free_server(server_fixture* server) {
    heed_budget_destroy(server->budget);
    heed_interest_destroy(server->interest);
    heed_world_destroy(server->world);
    free(server->ids);
    free(server->observers);
    free_grid_baseline(server->grid);
    free_event_log(server->record);
    free_server_scene(&server->scene);
    free(server);
}

static void pick_sends(const server_fixture* server, uint32_t first, uint32_t end, send_totals* shared_totals) {
    send_totals totals = *shared_totals;
    for (uint32_t i = first; i < end; i++) {
        heed_send sends[MAX_SENDS];
        uint32_t count;
        require(
            heed_interest_pick_sends(server->interest, server->observers[i], BYTES_PER_TICK, sends, MAX_SENDS, &count));
        for (uint32_t s = 0; s < count; s++) {
            add_send(&totals, sends[s].id.slot, sends[s].bytes, sends[s].band, sends[s].is_first);
        }
    }
    *shared_totals = totals;
}

static void run_heed_tick(server_fixture* server) {
    const field* entities = &server->scene.entities;
    uint32_t count = entities->mover_count, observer_count = server->scene.observer_count;
    if (server->def.strategy == SERVE_BY_ROW) {
        require(heed_world_move_sphere_rows(server->world, 0, entities->spheres, count, sizeof(heed_sphere)));
    } else {
        require(heed_world_move_spheres(server->world, server->ids, entities->spheres, count, sizeof(heed_sphere)));
    }
    if (server->def.tracks_changes) {
        require(heed_interest_mark_changed(server->interest, server->ids, count));
    }
    require(heed_world_update(server->world));
    require(heed_interest_update(server->interest));
    if (server->def.has_budget) {
        require(heed_budget_update(server->budget, 1000000000 / TICKS_PER_SECOND));
        server->ai_tick_count += heed_budget_get_ticks(server->budget, 0).count;
    }
    if (server->def.has_two_workers) {
#pragma omp task
        pick_sends(server, observer_count / 2, observer_count, &server->second_sends);
        pick_sends(server, 0, observer_count / 2, &server->sends);
#pragma omp taskwait
    } else if (!server->def.omits_sends) {
        pick_sends(server, 0, observer_count, &server->sends);
    }
}

static double serve_with_heed(server_fixture* server) {
    double (*get_time)(void) = server->def.uses_wall_clock ? get_time_us : get_cpu_time_us, start = get_time();
    if (server->def.has_two_workers) {
#pragma omp parallel num_threads(2)
#pragma omp masked
        run_heed_tick(server);
    } else {
        run_heed_tick(server);
    }
    double time = get_time() - start;

    heed_interest_events events = heed_interest_get_events(server->interest);
    server->event_count += events.count;
    for (uint32_t i = 0; server->def.logs_events && i < events.count; i++) {
        heed_interest_event event = events.items[i];
        log_event(server->record, &server->scene,
                  (pair_event){event.observer_slot, event.id.slot, event.previous_band, event.band});
    }
    return time;
}

static double serve_with_baseline(server_fixture* server) {
    double start = get_cpu_time_us();
    pair_events events = run_grid_baseline(server->grid, &server->sends);
    double time = get_cpu_time_us() - start;

    server->event_count += events.count;
    for (size_t i = 0; server->def.logs_events && i < events.count; i++) {
        log_event(server->record, &server->scene, events.items[i]);
    }
    return time;
}

double run_server_tick(server_fixture* server, bool teleports_all) {
    step_server_scene(&server->scene, teleports_all);
    return server->world != nullptr ? serve_with_heed(server) : serve_with_baseline(server);
}
