#include "occlusion/projection.h"

#include "base/assert.h"
#include "base/compiler.h"
#include "cull/classifier.h"

#include <string.h>

static dplane translate_row(dplane row, dvec3 origin) {
    return (dplane){row.normal, dplane_distance(row, origin)};
}

static heed_plane row_to_float(dplane row) {
    return (heed_plane){dvec3_to_float(row.normal), (float)row.offset};
}

static double compute_determinant(dvec3 a, dvec3 b, dvec3 c) {
    return dvec3_dot(a, dvec3_cross(b, c));
}

/// From -1 to 1 across the lens, once divided by w.
static dplane make_lens_row(heed_vec3 axis, dplane w, double low, double high) {
    dplane along = {dvec3_normalize(dvec3_from_float(axis)), 0};
    return dplane_scale(dplane_add_scaled(along, w, -(low + high) / 2), 2 / (high - low));
}

static void set_lens_rows(heed_projection* p, const heed_lens* lens) {
    dplane w = {dvec3_normalize(dvec3_from_float(lens->forward)), 0};
    p->origin = lens->position;
    p->rows[HEED_ROW_X] = make_lens_row(lens->right, w, lens->tan_left, lens->tan_right);
    p->rows[HEED_ROW_Y] = make_lens_row(lens->up, w, lens->tan_bottom, lens->tan_top);
    p->rows[HEED_ROW_W] = w;
    p->rows[HEED_ROW_NEAR] = (dplane){dvec3_scale(w.normal, -1), lens->near_distance};
    p->rows[HEED_ROW_FAR] = (dplane){w.normal, -(double)lens->far_distance};
    p->has_perspective = true;
    p->w_scale = 1;
}

static dplane make_near_row(dplane z, dplane w, uint32_t depth) {
    switch (depth) {
    case HEED_DEPTH_REVERSED:
        return dplane_add_scaled(z, w, -1);
    case HEED_DEPTH_ZERO_TO_ONE:
        return dplane_scale(z, -1);
    default:
        return dplane_scale(dplane_add_scaled(z, w, 1), -1);
    }
}

static void set_matrix_rows(heed_projection* p, const heed_camera* camera) {
    dplane clip[4], planes[6];
    for (int i = 0; i < 4; i++) {
        clip[i] = heed_clip_coordinate(&camera->view_projection, i);
    }
    HEED_ASSERT_OK(heed_get_camera_planes(camera, planes));
    p->has_perspective = dvec3_length(clip[3].normal) > 0;
    p->w_scale = p->has_perspective ? dvec3_length(clip[3].normal) : clip[3].offset;
    // The frustum's near plane has slack that keeps more in view. Drawing more occluders would hide more, so this one
    // has none.
    dplane near_plane = make_near_row(clip[2], clip[3], camera->depth);
    p->rows[HEED_ROW_X] = dplane_scale(clip[0], 1 / p->w_scale);
    p->rows[HEED_ROW_Y] = dplane_scale(clip[1], 1 / p->w_scale);
    p->rows[HEED_ROW_W] = p->has_perspective ? dplane_scale(clip[3], 1 / p->w_scale) : (dplane){{0, 0, 0}, 1};
    p->rows[HEED_ROW_NEAR] = dplane_normalize(near_plane);
    p->rows[HEED_ROW_FAR] = planes[HEED_SIDE_FAR];
    p->origin = dvec3_to_float(heed_intersect_planes(clip[0], clip[1], p->has_perspective ? clip[3] : near_plane));
    for (int row = 0; row < HEED_ROW_COUNT; row++) {
        p->rows[row] = translate_row(p->rows[row], dvec3_from_float(p->origin));
    }
}

/// False for a NaN too.
static bool is_row_in_range(dplane row) {
    return dvec3_size(row.normal) < 1 / HEED_MIN_DEPTH && fabs(row.offset) < 1e30;
}

HEED_INLINE bool projection_is_drawable(const heed_projection* p) {
    return is_row_in_range(p->rows[HEED_ROW_X]) && is_row_in_range(p->rows[HEED_ROW_Y]) &&
           is_row_in_range(p->rows[HEED_ROW_W]) && is_row_in_range(p->rows[HEED_ROW_NEAR]);
}

heed_projection heed_make_projection(const heed_view* view) {
    heed_projection p;
    if (view->camera.kind == HEED_CAMERA_LENS) {
        set_lens_rows(&p, &view->camera.lens);
    } else {
        set_matrix_rows(&p, &view->camera);
    }
    p.rows[HEED_ROW_X] = dplane_scale(p.rows[HEED_ROW_X], view->resolution.width / 2.0);
    p.rows[HEED_ROW_Y] = dplane_scale(p.rows[HEED_ROW_Y], view->resolution.height / -2.0);
    p.half_size[0] = (float)view->resolution.width / 2 + HEED_JITTER_PIXELS;
    p.half_size[1] = (float)view->resolution.height / 2 + HEED_JITTER_PIXELS;
    dvec3 away = p.has_perspective ? p.rows[HEED_ROW_W].normal : dvec3_scale(p.rows[HEED_ROW_NEAR].normal, -1);
    double handedness = compute_determinant(p.rows[HEED_ROW_X].normal, p.rows[HEED_ROW_Y].normal, away);
    p.facing = p.w_scale > 0 && projection_is_drawable(&p) ? (float)((handedness < 0) - (handedness > 0)) : 0;
    return p;
}

heed_projection heed_projection_crop(const heed_projection* whole, heed_rectangle window, uint32_t width,
                                     uint32_t height) {
    heed_projection cropped = *whole;
    for (int axis = 0; axis < 2; axis++) {
        double size = axis == 0 ? width : height, low = window.low[axis], high = window.high[axis];
        dplane centered = dplane_add_scaled(whole->rows[axis], whole->rows[HEED_ROW_W], -(low + high) / 2);
        cropped.rows[axis] = dplane_scale(centered, size / (high - low));
        cropped.half_size[axis] = (float)size / 2;
    }
    return cropped;
}

void heed_projection_to_local(const heed_projection* world, const heed_mat4* transform, heed_projection* local) {
    const float* m = transform->m;
    dvec3 x = {m[0], m[1], m[2]}, y = {m[4], m[5], m[6]}, z = {m[8], m[9], m[10]};
    dvec3 translation = dvec3_sub((dvec3){m[12], m[13], m[14]}, dvec3_from_float(world->origin));
    HEED_UNROLL
    for (int row = 0; row < HEED_ROW_COUNT; row++) {
        dvec3 normal = world->rows[row].normal;
        local->rows[row] = (dplane){{dvec3_dot(normal, x), dvec3_dot(normal, y), dvec3_dot(normal, z)},
                                    dplane_distance(world->rows[row], translation)};
    }
    local->origin = (heed_vec3){0};
    memcpy(local->half_size, world->half_size, sizeof local->half_size);
    local->has_perspective = world->has_perspective;
    local->w_scale = world->w_scale;
    // A mirror reverses the winding of the side that was in front.
    float facing = compute_determinant(x, y, z) < 0 ? -world->facing : world->facing;
    local->facing = projection_is_drawable(local) ? facing : 0;
}

heed_projector heed_make_projector(const heed_projection* projection) {
    heed_projector projector = {.origin = projection->origin,
                                .half_size = {projection->half_size[0], projection->half_size[1]},
                                .has_perspective = projection->has_perspective};
    for (int row = 0; row < HEED_ROW_COUNT; row++) {
        projector.rows[row] = row_to_float(projection->rows[row]);
    }
    return projector;
}

heed_screen_axis heed_make_screen_axis(const heed_projection* world, heed_row row) {
    double shift = dvec3_dot(world->rows[row].normal, world->rows[HEED_ROW_W].normal);
    dplane across = dplane_add_scaled(world->rows[row], world->rows[HEED_ROW_W], -shift);
    double focal_length = dvec3_length(across.normal);
    return (heed_screen_axis){row_to_float(dplane_scale(across, 1 / focal_length)), (float)focal_length, (float)shift};
}

/// The most that the variable terms of a row add up to, within `half_size` of the origin.
static double sum_row_terms(dvec3 normal, heed_vec3 half_size) {
    return fabs(normal.x) * half_size.x + fabs(normal.y) * half_size.y + fabs(normal.z) * half_size.z;
}

void heed_make_quad_setup(const heed_projection* local, heed_vec3 center, heed_vec3 half_size, heed_precision precision,
                          heed_quad_setup* setup) {
    setup->projector.origin = center;
    setup->projector.has_perspective = local->has_perspective;
    memcpy(setup->projector.half_size, local->half_size, sizeof local->half_size);
    setup->precision = precision;
    // A variable term is rounded six times: in its coefficient, its coordinate, their product and three sums. The
    // offset is rounded twice. The last term is for the rounding in doubles, and the factor for second-order errors.
    double errors[HEED_ROW_COUNT], magnitude = 0;
    heed_vec3 reach = {fabsf(center.x), fabsf(center.y), fabsf(center.z)};
    HEED_UNROLL
    for (int row = 0; row < HEED_ROW_COUNT; row++) {
        dplane plane = translate_row(local->rows[row], dvec3_from_float(center));
        setup->projector.rows[row] = row_to_float(plane);
        errors[row] = (6 * sum_row_terms(plane.normal, half_size) + 2 * fabs(plane.offset)) * 0x1.01p-24 +
                      sum_row_terms(plane.normal, reach) * HEED_DOUBLE_ERROR;
        magnitude += row != HEED_ROW_FAR ? errors[row] : 0;
    }
    setup->is_in_range = magnitude < 0x1p-24 / HEED_MIN_DEPTH;
    setup->position_error = (float)(errors[HEED_ROW_X] + errors[HEED_ROW_Y]);
    setup->w_error = (float)errors[HEED_ROW_W];
    setup->near_error = (float)errors[HEED_ROW_NEAR];
    double near_reach = sum_row_terms(local->rows[HEED_ROW_NEAR].normal, half_size);
    setup->may_cross_near_plane = setup->projector.rows[HEED_ROW_NEAR].offset + near_reach > -2 * errors[HEED_ROW_NEAR];
}
