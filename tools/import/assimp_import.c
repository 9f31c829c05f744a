#include "import/assimp_import.h"

#include "common/program.h"
#include "import/fbx.h"
#include "import/obj.h"

#include <assimp/cfileio.h>
#include <assimp/postprocess.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

bool has_model_extension(const char* path) {
    const char* extension = get_extension(path);
    return extension[0] != 0 && aiIsExtensionSupported(extension);
}

// ---- Files ----
// assimp gets the model from memory, checked and without its byte-order mark, and the files that it names from disk.

typedef struct model_files {
    const input_file* model;
    /// assimp carries on without an OBJ's materials.
    bool has_requested_materials, has_found_materials;
} model_files;

static FILE* get_stream(struct aiFile* file) {
    return (FILE*)file->UserData;
}

static size_t read_stream(struct aiFile* file, char* buffer, size_t size, size_t count) {
    return fread(buffer, size, count, get_stream(file));
}

static size_t tell_stream(struct aiFile* file) {
    return (size_t)ftell(get_stream(file));
}

static enum aiReturn seek_stream(struct aiFile* file, size_t offset, enum aiOrigin origin) {
    static const int whence[] = {[aiOrigin_SET] = SEEK_SET, [aiOrigin_CUR] = SEEK_CUR, [aiOrigin_END] = SEEK_END};
    return fseek(get_stream(file), (long)offset, whence[origin]) == 0 ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

static size_t get_stream_size(struct aiFile* file) {
    size_t position = tell_stream(file);
    seek_stream(file, 0, aiOrigin_END);
    size_t size = tell_stream(file);
    seek_stream(file, position, aiOrigin_SET);
    return size;
}

static struct aiFile* open_stream(struct aiFileIO* io, const char* path, const char* mode) {
    model_files* files = (model_files*)io->UserData;
    const input_file* model = files->model;
    FILE* stream = strcmp(path, model->path) == 0 ? fmemopen(model->bytes, model->size, mode) : fopen(path, mode);
    if (is_obj(model) && strcasecmp(get_extension(path), ".mtl") == 0) {
        files->has_requested_materials = true;
        files->has_found_materials |= stream != nullptr;
    }
    if (stream == nullptr) {
        return nullptr;
    }
    struct aiFile* file = allocate(1, sizeof *file);
    *file = (struct aiFile){.ReadProc = read_stream,
                            .TellProc = tell_stream,
                            .FileSizeProc = get_stream_size,
                            .SeekProc = seek_stream,
                            .UserData = (aiUserData)stream};
    return file;
}

static void close_stream(struct aiFileIO*, struct aiFile* file) {
    fclose(get_stream(file));
    free(file);
}

// ---- Crashes ----
// Some files crash assimp: a very deep node tree overflows its stack, for one. They count as bad input.

static void handle_import_crash(int) {
    static const char message[] =
        "heed: assimp crashed while reading the model; is it damaged, or nested very deeply?\n";
    _Exit(write(STDERR_FILENO, message, sizeof message - 1) > 0 ? EXIT_BAD_INPUT : EXIT_FAILURE);
}

static const struct aiScene* import_guarded(model_files* files) {
    static char handler_stack[1 << 16];
    stack_t previous_stack;
    struct sigaction previous_action;
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, &previous_stack);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = handle_import_crash, .sa_flags = SA_ONSTACK},
              &previous_action);
    struct aiFileIO io = {open_stream, close_stream, (aiUserData)files};
    const struct aiScene* scene = aiImportFileEx(files->model->path, aiProcess_Triangulate, &io);
    sigaction(SIGSEGV, &previous_action, nullptr);
    sigaltstack(&previous_stack, nullptr);
    return scene;
}

const struct aiScene* import_scene(input_file* file) {
    const char* path = file->path;
    if (is_obj(file)) {
        prepare_obj(file);
    } else if (is_fbx(file)) {
        expose_fbx_visibility(file);
    }
    model_files files = {.model = file};
    const struct aiScene* scene = import_guarded(&files);
    if (scene == nullptr) {
        // The reason may quote any amount of the file.
        reject_input("%s: assimp cannot read it: %.300s", path, aiGetErrorString());
    }
    if (files.has_requested_materials && !files.has_found_materials) {
        print_warning("%s: its .mtl file is missing, so every mesh counts as opaque", path);
    }
    return scene;
}
