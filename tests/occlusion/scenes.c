#include "occlusion/scenes.h"

#include "support/check.h"

enum {
    MAX_CELLS = 13,
    MAX_VERTICES = 512,
    MAX_INDICES = 6 * MAX_CELLS * MAX_CELLS,
};

typedef struct builder {
    rng* r;
    const test_camera* camera;
    double sight;
    heed_scene* scene;
    caster* reference;
    point vertices[MAX_VERTICES];
    uint32_t indices[MAX_INDICES];
    uint32_t vertex_count, index_count;
} builder;

/// The screen runs from 0 to 1 in `u` and `v`.
static point unproject_point(const builder* b, double u, double v, double depth) {
    const test_camera* c = b->camera;
    double spread = c->style == STYLE_ORTHOGRAPHIC ? 1 : fabs(depth);
    point p = add_scaled(c->eye, c->right, spread * (c->left_edge + u * (c->right_edge - c->left_edge)));
    p = add_scaled(p, c->up, spread * (c->bottom_edge + v * (c->top_edge - c->bottom_edge)));
    return add_scaled(p, c->forward, depth);
}

static double random_depth(const builder* b) {
    double near_distance = b->camera->near_distance;
    return near_distance + (b->sight - near_distance) * random_double(b->r, 0.02, 0.6);
}

static point random_screen_point(const builder* b, double depth) {
    double u = random_double(b->r, -0.2, 1.2);
    return unproject_point(b, u, random_double(b->r, -0.2, 1.2), depth);
}

/// `size`, halved up to `max_count` times.
static double halve_randomly(const builder* b, double size, uint32_t max_count) {
    return ldexp(size, -(int)random_below(b->r, max_count + 1));
}

static point random_point_near(const builder* b, point from, double distance) {
    return add_scaled(from, random_direction(b->r), distance);
}

static uint32_t add_vertex(builder* b, point p) {
    CHECK(b->vertex_count < MAX_VERTICES);
    b->vertices[b->vertex_count] = p;
    return b->vertex_count++;
}

static void add_indices(builder* b, uint32_t first, uint32_t second, uint32_t third) {
    CHECK(b->index_count + 3 <= MAX_INDICES);
    uint32_t corners[] = {first, second, third}, start = random_below(b->r, 3);
    for (uint32_t i = 0; i < 3; i++) {
        b->indices[b->index_count++] = corners[(start + i) % 3];
    }
}

static void add_triangle(builder* b, point first, point second, point third) {
    uint32_t start = add_vertex(b, first);
    add_vertex(b, second);
    add_vertex(b, third);
    add_indices(b, start, start + 1, start + 2);
}

static void add_loose_triangle(builder* b, point first, double size) {
    point second = random_point_near(b, first, size);
    add_triangle(b, first, second, random_point_near(b, first, size));
}

/// A needle, a blade or a triangle of no area.
static void add_sliver(builder* b) {
    point first = random_screen_point(b, random_depth(b));
    point second = random_screen_point(b, random_depth(b));
    double fraction = random_one_in(b->r, 2) ? 1 : random_double(b->r, 0, 1);
    double width = random_one_in(b->r, 6) ? 0 : halve_randomly(b, b->sight / 20, 16);
    add_triangle(b, first, second,
                 random_point_near(b, add_scaled(first, add_scaled(second, first, -1), fraction), width));
}

/// Up to a million times the size of the view, which sees its middle or one edge.
static void add_huge(builder* b) {
    point middle = random_screen_point(b, random_depth(b));
    double size = halve_randomly(b, b->sight * 0x1p20, 20);
    point one = random_point_near(b, (point){0, 0, 0}, size);
    point other = random_point_near(b, (point){0, 0, 0}, size);
    point opposite = add_scaled(add_scaled(middle, one, -1), other, random_one_in(b->r, 2) ? 0 : -1);
    add_triangle(b, add_scaled(middle, one, 1), opposite, add_scaled(middle, other, 1));
}

/// Two triangles on one edge: convex, concave or folded over, and flat or bent by any amount.
static void add_quad(builder* b) {
    point corner = random_screen_point(b, random_depth(b));
    double size = halve_randomly(b, b->sight, 4);
    point one = random_point_near(b, (point){0, 0, 0}, size);
    point other = random_point_near(b, (point){0, 0, 0}, size);
    point fourth = add_scaled(corner, one, random_double(b->r, -0.7, 1.5));
    fourth = add_scaled(fourth, other, random_double(b->r, -0.7, 1.5));
    uint32_t start = add_vertex(b, corner);
    add_vertex(b, add_scaled(corner, one, 1));
    add_vertex(b, add_scaled(corner, other, 1));
    add_vertex(b, random_point_near(b, fourth, halve_randomly(b, size, 24)));
    add_indices(b, start, start + 1, start + 2);
    add_indices(b, start + 2, start + 1, start + 3);
}

/// A wall across the view with a few cells missing. Cells differ in size, so some of the holes are pinholes and slits.
static void add_grid(builder* b, double roughness) {
    uint32_t cells = 1 + random_below(b->r, MAX_CELLS);
    point corner = unproject_point(b, -0.2, -0.2, random_depth(b));
    point across = add_scaled(unproject_point(b, 1.2, -0.2, random_depth(b)), corner, -1);
    point upward = add_scaled(unproject_point(b, -0.2, 1.2, random_depth(b)), corner, -1);
    double steps[2][MAX_CELLS + 1] = {{0}};
    for (uint32_t i = 1; i <= cells; i++) {
        for (int axis = 0; axis < 2; axis++) {
            steps[axis][i] = steps[axis][i - 1] + (random_one_in(b->r, 3) ? halve_randomly(b, 1, 10) : 1);
        }
    }
    for (uint32_t i = 0; i < (cells + 1) * (cells + 1); i++) {
        point p = add_scaled(corner, across, steps[0][i % (cells + 1)] / steps[0][cells]);
        p = add_scaled(p, upward, steps[1][i / (cells + 1)] / steps[1][cells]);
        add_vertex(b, add_scaled(p, b->camera->forward, random_double(b->r, -roughness, roughness)));
    }
    for (uint32_t i = 0; i < cells * cells; i++) {
        uint32_t first = i + i / cells, above = first + cells + 1;
        if (!random_one_in(b->r, 12)) {
            add_indices(b, first, first + 1, above);
            add_indices(b, above, first + 1, above + 1);
        }
    }
}

static void add_at_the_near_plane(builder* b) {
    double near_distance = b->camera->near_distance;
    point first = random_screen_point(b, near_distance * random_double(b->r, -1, 2));
    point second =
        random_screen_point(b, random_one_in(b->r, 3) ? near_distance : near_distance * random_double(b->r, -1, 3));
    double depth = random_one_in(b->r, 2) ? random_depth(b) : near_distance * random_double(b->r, 0.5, 1.5);
    add_triangle(b, first, second, random_screen_point(b, depth));
}

static double compute_determinant(point a, point b, point c) {
    return dot(a, cross_product(b, c));
}

static point inverse_transform_point(const heed_mat4* m, point p) {
    point a = get_matrix_row(m, 0), b = get_matrix_row(m, 1), c = get_matrix_row(m, 2),
          q = add_scaled(p, get_matrix_row(m, 3), -1);
    double whole = compute_signed_volume(m);
    return (point){compute_determinant(q, b, c) / whole, compute_determinant(a, q, c) / whole,
                   compute_determinant(a, b, q) / whole};
}

/// None, or any that is not flat: mirrored, sheared and unevenly scaled.
static heed_mat4 random_transform(const builder* b) {
    heed_mat4 m = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
    if (random_one_in(b->r, 3)) {
        return m;
    }
    double scale = halve_randomly(b, 64, 12);
    do {
        for (int k = 0; k < 12; k++) {
            m.m[k] = k % 4 == 3 ? 0 : random_float(b->r, -scale, scale);
        }
    } while (fabs(compute_signed_volume(&m)) < 0.1 * scale * scale * scale);
    heed_vec3 origin = point_to_float(random_point_near(b, b->camera->eye, halve_randomly(b, 16 * b->sight, 8)));
    memcpy(&m.m[12], &origin, sizeof origin);
    return m;
}

static void add_box(builder* b, point middle, double size) {
    heed_mat4 transform = random_transform(b);
    point one = inverse_transform_point(&transform, random_point_near(b, middle, size));
    point other = inverse_transform_point(&transform, random_point_near(b, middle, size));
    other.y = random_one_in(b->r, 5) ? one.y : other.y;
    heed_box box = {point_to_float((point){fmin(one.x, other.x), fmin(one.y, other.y), fmin(one.z, other.z)}),
                    point_to_float((point){fmax(one.x, other.x), fmax(one.y, other.y), fmax(one.z, other.z)})};
    heed_occluder_id id;
    CHECK_OK(heed_scene_add_box(b->scene, box, &transform, &id));
    caster_add_box(b->reference, box, &transform);
}

/// Places what has been built, and sometimes a mirror image of it too.
static void add_mesh_instances(builder* b) {
    static const int sides[] = {[HEED_FRONT_RIGHT_HANDED_CCW] = 1,
                                [HEED_FRONT_RIGHT_HANDED_CW] = -1,
                                [HEED_FRONT_LEFT_HANDED_CW] = 1,
                                [HEED_FRONT_LEFT_HANDED_CCW] = -1,
                                [HEED_FRONT_BOTH_SIDES] = 0};
    heed_mat4 transform = random_transform(b);
    heed_vec3 vertices[MAX_VERTICES] = {{0, 0, 0}};
    for (uint32_t i = 0; i < b->vertex_count; i++) {
        vertices[i] = point_to_float(inverse_transform_point(&transform, b->vertices[i]));
    }
    heed_mesh_def def = heed_default_mesh_def();
    def.front = random_one_in(b->r, 3) ? HEED_FRONT_BOTH_SIDES : random_below(b->r, 4);
    def.vertices = vertices;
    def.vertex_count = b->vertex_count;
    def.indices = b->indices;
    def.triangle_count = b->index_count / 3;
    heed_mesh_id mesh;
    CHECK_OK(heed_scene_add_mesh(b->scene, &def, &mesh));
    for (int copies = 1 + random_one_in(b->r, 3); copies > 0; copies--) {
        heed_occluder_id id;
        CHECK_OK(heed_scene_add_occluder(b->scene, mesh, &transform, &id));
        caster_add_mesh(b->reference, vertices, b->indices, b->index_count, &transform, sides[def.front]);
        for (int k = 0; k < 4; k++) {
            point reflected =
                k < 3 ? get_matrix_row(&transform, k) : add_scaled(get_matrix_row(&transform, k), b->camera->eye, -1);
            point normal = b->camera->right;
            heed_vec3 changed =
                point_to_float(add_scaled(get_matrix_row(&transform, k), normal, -2 * dot(reflected, normal)));
            memcpy(&transform.m[4 * k], &changed, sizeof changed);
        }
    }
}

static void add_part(builder* b, scene_kind kind) {
    if (kind == SCENE_SLIVERS) {
        add_sliver(b);
    } else if (kind == SCENE_HUGE) {
        add_huge(b);
    } else if (kind == SCENE_QUADS) {
        add_quad(b);
    } else if (kind == SCENE_AT_THE_NEAR_PLANE) {
        add_at_the_near_plane(b);
    } else if (kind == SCENE_TILES || kind == SCENE_TERRAIN) {
        add_grid(b, kind == SCENE_TILES ? 0 : halve_randomly(b, b->sight / 10, 16));
    } else {
        point middle = random_screen_point(b, random_depth(b));
        (kind == SCENE_BOXES ? add_box : add_loose_triangle)(b, middle, halve_randomly(b, b->sight, 5));
    }
}

void add_random_occluders(rng* r, const test_camera* camera, double sight, scene_kind kind, heed_scene* scene,
                          caster* reference) {
    static const uint32_t max_parts[SCENE_KIND_COUNT] = {
        [SCENE_SOUP] = 100, [SCENE_SLIVERS] = 80, [SCENE_HUGE] = 3,    [SCENE_QUADS] = 40,
        [SCENE_BOXES] = 24, [SCENE_TILES] = 1,    [SCENE_TERRAIN] = 1, [SCENE_AT_THE_NEAR_PLANE] = 6};
    builder b = {.r = r, .camera = camera, .sight = sight, .scene = scene, .reference = reference};
    for (uint32_t parts = 1 + random_below(r, max_parts[kind]); parts > 0; parts--) {
        add_part(&b, kind);
    }
    if (b.index_count > 0) {
        add_mesh_instances(&b);
    }
}
