// Imports a model file with assimp, and guards against its crashes and silent misreads.
#pragma once

#include "common/file.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>

bool has_model_extension(const char* path);

/// Rejects a file that assimp cannot read or would misread. Polygons come back as triangles.
/// It may change the file's bytes. The caller passes the scene to aiReleaseImport.
const struct aiScene* import_scene(input_file* file);
