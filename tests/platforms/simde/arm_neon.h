// Replaces the compiler's header.
#pragma once

#include "portable.h"

#include <simde/arm/neon.h>

// SIMDe 0.7.4 lacks these. Declarations are enough, since this build is never linked.
float32x4_t vdivq_f32(float32x4_t a, float32x4_t b);
float32x4_t vsqrtq_f32(float32x4_t a);
