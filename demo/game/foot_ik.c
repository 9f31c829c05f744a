// IK: find the ground under each foot, and bend the leg to meet it.
#include "game/feature_work.h"

#define RAY_LENGTH 1.5f

static const bone THIGHS[2] = {LEFT_THIGH, RIGHT_THIGH};

/// Aims from the hip through the foot. Where that misses, the ground counts as level.
static ground_hit find_ground(const town_map* town, const agent* self, const joint leg[3]) {
    ground_hit hit = {self->position, {0, 1, 0}};
    raycast_ground(town, leg[0].position, normalize(subtract(leg[2].position, leg[0].position)), RAY_LENGTH, &hit);
    return hit;
}

static void aim_bone(joint* start, vec3 old_span, vec3 new_span) {
    start->rotation = quat_multiply(quat_between(normalize(old_span), normalize(new_span)), start->rotation);
}

/// Positions the knee by the law of cosines, on the side that `forward` points to.
static void solve_two_bone_ik(joint leg[3], vec3 target, vec3 forward) {
    vec3 hip = leg[0].position;
    vec3 thigh = subtract(leg[1].position, hip), shin = subtract(leg[2].position, leg[1].position);
    vec3 axis = normalize(subtract(target, hip));
    float span = clamp(length(subtract(target, hip)), 0.1f, length(thigh) + length(shin));
    float along = (dot(thigh, thigh) - dot(shin, shin) + span * span) / (2 * span);
    float out = sqrtf(clamp(dot(thigh, thigh) - along * along, 0, 1));
    vec3 bend = normalize(add_scaled(forward, axis, -dot(forward, axis)));
    leg[1].position = add_scaled(add_scaled(hip, axis, along), bend, out);
    leg[2].position = add_scaled(hip, axis, span);
    aim_bone(&leg[0], thigh, subtract(leg[1].position, hip));
    aim_bone(&leg[1], shin, subtract(leg[2].position, leg[1].position));
}

void init_foot_ik(const town_map* town, agent* self) {
    *self->feet = (foot_ik_state){{0, 0}};
    for (int side = 0; side < 2 && self->body != NULL; side++) {
        self->feet->ground_offsets[side] =
            find_ground(town, self, &self->body->pose[THIGHS[side]]).point.y - self->position.y;
    }
}

vec3 update_foot_ik(const town_map* town, agent* self, float seconds) {
    // Features change tier one at a time, so IK can outlast the pose that it works on.
    if (self->body == NULL) {
        return self->position;
    }
    vec3 forward = rotate(self->body->pose[PELVIS].rotation, (vec3){0, 0, 1});
    for (int side = 0; side < 2; side++) {
        joint* leg = &self->body->pose[THIGHS[side]];
        ground_hit hit = find_ground(town, self, leg);
        float* ground_offset = &self->feet->ground_offsets[side];
        *ground_offset = lerp(*ground_offset, hit.point.y - self->position.y, clamp(15 * seconds, 0, 1));
        solve_two_bone_ik(leg, add(leg[2].position, (vec3){0, *ground_offset, 0}), forward);
        aim_bone(&leg[2], (vec3){0, 1, 0}, hit.normal);
    }
    return add(self->body->pose[LEFT_SHIN].position, self->body->pose[RIGHT_SHIN].position);
}
