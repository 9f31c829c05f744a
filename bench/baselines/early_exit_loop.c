#include "baselines/culling.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

baseline_loop make_loop(const field* scene) {
    baseline_loop loop = {scene, allocate_blocks(scene->count, sizeof(heed_state)),
                          allocate_blocks(scene->count, sizeof(heed_group_event)), 0};
    memset(loop.states, HEED_STATE_NEW, scene->count);
    return loop;
}

void free_loop(baseline_loop* loop) {
    free(loop->states);
    free(loop->events);
}

void run_early_exit_loop(void* loop, const camera_pose* camera) {
    // Local copies stay in registers while bytes are written.
    baseline_loop own = *(baseline_loop*)loop;
    const field scene = *own.scene;
    const heed_frustum frustum = camera->frustum;
    const heed_vec3 eye = camera->view.reference;
    own.event_count = 0;
    for (uint32_t i = 0; i < scene.count; i++) {
        heed_sphere sphere = scene.spheres[i];
        float distance = sqrtf(squared_distance(eye, sphere.center.x, sphere.center.y, sphere.center.z));
        heed_state previous = own.states[i];
        heed_state state = (heed_state)compute_next_band(&scene, heed_state_band(previous), distance - sphere.radius);
        state |= is_in_frustum(&frustum, sphere) ? HEED_STATE_VISIBLE : 0;
        if (state != previous) {
            own.events[own.event_count++] = (heed_group_event){i, {previous, state, 0, 0}};
            own.states[i] = state;
        }
    }
    *(baseline_loop*)loop = own;
}
