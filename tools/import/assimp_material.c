#include "import/assimp_material.h"

#include <assimp/ObjMaterial.h>
#include <math.h>

static float get_float_or(const struct aiMaterial* material, const char* key, unsigned type, unsigned index,
                          float fallback) {
    float number;
    return aiGetMaterialFloatArray(material, key, type, index, &number, nullptr) == aiReturn_SUCCESS ? number
                                                                                                     : fallback;
}

static int get_integer_or(const struct aiMaterial* material, const char* key, unsigned type, unsigned index,
                          int fallback) {
    int integer;
    return aiGetMaterialIntegerArray(material, key, type, index, &integer, nullptr) == aiReturn_SUCCESS ? integer
                                                                                                        : fallback;
}

static float get_diffuse_alpha(const struct aiMaterial* material) {
    struct aiColor4D color;
    return aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &color) == aiReturn_SUCCESS ? color.a : 1;
}

/// Maya writes an OBJ's transparency as one of the illumination models for glass and a filter, without `d`.
static bool is_obj_glass(const struct aiMaterial* material) {
    int model = get_integer_or(material, AI_MATKEY_OBJ_ILLUM, 0);
    struct aiColor4D filter;
    return (model == 4 || model == 6 || model == 7 || model == 9) &&
           aiGetMaterialColor(material, AI_MATKEY_COLOR_TRANSPARENT, &filter) == aiReturn_SUCCESS &&
           fminf(filter.r, fminf(filter.g, filter.b)) < 1;
}

bool is_opaque(const struct aiMaterial* material) {
    if (get_float_or(material, AI_MATKEY_TRANSMISSION_FACTOR, 0) > 0) {
        return false;
    }
    // Many opaque FBX materials have a transparency factor of 1, so it counts only for want of an opacity.
    float opacity =
        get_float_or(material, AI_MATKEY_OPACITY, 1 - get_float_or(material, AI_MATKEY_TRANSPARENCYFACTOR, 0));
    return opacity >= 1 && !is_obj_glass(material) && get_diffuse_alpha(material) >= 1 &&
           aiGetMaterialTextureCount(material, aiTextureType_OPACITY) == 0 &&
           (get_integer_or(material, AI_MATKEY_TEXFLAGS_DIFFUSE(0), 0) & aiTextureFlags_UseAlpha) == 0 &&
           get_integer_or(material, AI_MATKEY_BLEND_FUNC, aiBlendMode_Default) != aiBlendMode_Additive &&
           get_integer_or(material, AI_MATKEY_ENABLE_WIREFRAME, 0) == 0;
}

bool is_two_sided(const struct aiMaterial* material) {
    return get_integer_or(material, AI_MATKEY_TWOSIDED, 0) != 0;
}
