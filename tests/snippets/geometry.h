#include "game.h"

static bool looks_ahead(const heed_view* view) {
    heed_sphere ahead_and_behind[] = {{{0, 0, -10}, 1}, {{0, 0, 10}, 1}};
    uint32_t visible[2], count;
    check(heed_cull_spheres(view, ahead_and_behind, 2, sizeof(heed_sphere), visible, &count));
    return count == 1 && visible[0] == 0;
}

static void check_matrix_camera(void) {
    heed_mat4 world_to_view, projection;
    check(heed_mat4_look_at(eye, target, up, &world_to_view));
    check(heed_mat4_perspective(1.05f, 16.0f / 9, 0.1f, 500, HEED_DEPTH_ZERO_TO_ONE, &projection));
#include "from-a-matrix-1.inc"
    assert(looks_ahead(&view));
}

static void check_lens_camera(void) {
    heed_vec3 right = {1, 0, 0}, forward = {0, 0, -1};
#include "from-a-lens-1.inc"
    assert(looks_ahead(&view));

    lens.position.z = -20;
#include "moving-the-camera-1.inc"
    assert(!looks_ahead(&view) && view.reference.z == -20);
}

static void draw(bool* is_drawn) {
    *is_drawn = true;
}

static void check_containment(void) {
    heed_lens lens = view_ahead().camera.lens;
    bool is_drawn = false, *mesh = &is_drawn;
    heed_sphere mesh_bounds = {{0, 0, 0}, 1};
    heed_mat4 mesh_to_world = {{[0] = 1, [5] = 1, [10] = 1, [14] = -10, [15] = 1}};
#include "containment-1.inc"
    assert(is_drawn);
}

int main(void) {
    check_matrix_camera();
    check_lens_camera();
    check_containment();
}
