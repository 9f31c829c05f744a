// Animation: sample two clips, blend them by speed, and carry the result down the skeleton.
#include "game/feature_work.h"

#define CYCLES_PER_SECOND 0.9f

static const struct {
    bone parent;
    vec3 offset;
    /// A full stride pitches the bone by bend + swing × sin, `delay` of a cycle late.
    float bend, swing, delay;
} BONES[BONE_COUNT] = {
    [PELVIS] = {PELVIS, {0, 0.94f, 0}, 0, 0.02f, 0},
    [SPINE] = {PELVIS, {0, 0.15f, 0}, 0.05f, 0.03f, 0.1f},
    [CHEST] = {SPINE, {0, 0.2f, 0}, 0, 0.03f, 0.2f},
    [NECK] = {CHEST, {0, 0.2f, 0}, 0, 0.02f, 0.6f},
    [HEAD] = {NECK, {0, 0.1f, 0}, 0, 0.02f, 0.7f},
    [LEFT_UPPER_ARM] = {CHEST, {0.2f, 0.15f, 0}, 0, 0.4f, 0.5f},
    [LEFT_FOREARM] = {LEFT_UPPER_ARM, {0, -0.3f, 0}, -0.3f, 0.2f, 0.6f},
    [LEFT_HAND] = {LEFT_FOREARM, {0, -0.25f, 0}, 0, 0.1f, 0.7f},
    [RIGHT_UPPER_ARM] = {CHEST, {-0.2f, 0.15f, 0}, 0, 0.4f, 0},
    [RIGHT_FOREARM] = {RIGHT_UPPER_ARM, {0, -0.3f, 0}, -0.3f, 0.2f, 0.1f},
    [RIGHT_HAND] = {RIGHT_FOREARM, {0, -0.25f, 0}, 0, 0.1f, 0.2f},
    [LEFT_THIGH] = {PELVIS, {0.1f, 0, 0}, -0.15f, 0.45f, 0},
    [LEFT_SHIN] = {LEFT_THIGH, {0, -0.45f, 0}, 0.45f, 0.4f, 0.2f},
    [LEFT_FOOT] = {LEFT_SHIN, {0, -0.43f, 0}, -0.1f, 0.2f, 0.1f},
    [RIGHT_THIGH] = {PELVIS, {-0.1f, 0, 0}, -0.15f, 0.45f, 0.5f},
    [RIGHT_SHIN] = {RIGHT_THIGH, {0, -0.45f, 0}, 0.45f, 0.4f, 0.7f},
    [RIGHT_FOOT] = {RIGHT_SHIN, {0, -0.43f, 0}, -0.1f, 0.2f, 0.6f},
};

clip make_clip(float amplitude) {
    clip gait;
    for (int key = 0; key < KEY_COUNT; key++) {
        for (bone i = 0; i < BONE_COUNT; i++) {
            float wave = sinf(TAU * ((float)key / KEY_COUNT - BONES[i].delay));
            gait.keys[key][i] =
                quat_from_axis_angle((vec3){1, 0, 0}, amplitude * (BONES[i].bend + BONES[i].swing * wave));
        }
    }
    return gait;
}

static void sample_clip(const clip* gait, float phase, quat rotations[BONE_COUNT]) {
    int key = (int)(phase * KEY_COUNT);
    float fraction = phase * KEY_COUNT - (float)key;
    for (bone i = 0; i < BONE_COUNT; i++) {
        rotations[i] = quat_blend(gait->keys[key % KEY_COUNT][i], gait->keys[(key + 1) % KEY_COUNT][i], fraction);
    }
}

vec3 update_animation(const crowd_state* crowd, agent* self, float seconds) {
    rig* body = self->body;
    body->phase += CYCLES_PER_SECOND * seconds;
    body->phase -= floorf(body->phase);
    quat standing[BONE_COUNT], walking[BONE_COUNT];
    sample_clip(&crowd->idle, body->phase, standing);
    sample_clip(&crowd->walk, body->phase, walking);

    float walk_weight = clamp(length(self->velocity) / self->top_speed, 0, 1);
    joint root = {quat_from_axis_angle((vec3){0, 1, 0}, atan2f(self->velocity.x, self->velocity.z)), self->position};
    for (bone i = 0; i < BONE_COUNT; i++) {
        const joint* parent = i == PELVIS ? &root : &body->pose[BONES[i].parent];
        quat local = quat_normalize(quat_blend(standing[i], walking[i], walk_weight));
        body->pose[i] = (joint){quat_multiply(parent->rotation, local),
                                add(parent->position, rotate(parent->rotation, body->offsets[i]))};
    }
    return body->pose[LEFT_HAND].position;
}

void bind_rig(crowd_state* crowd, agent* self) {
    for (bone i = 0; i < BONE_COUNT; i++) {
        self->body->offsets[i] = scale(BONES[i].offset, self->body_scale);
    }
    self->body->phase = random_float(&crowd->random, 0, 1);
    // The first tick may be a frame away, and the rig still has the pose of its previous owner.
    update_animation(crowd, self, 0);
}
