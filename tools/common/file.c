#include "common/file.h"

#include "common/program.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#define MIB ((size_t)1 << 20)
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static void check_size(const char* path, size_t size, size_t limit_in_mib) {
    if (size > limit_in_mib * MIB) {
        reject_input("%s: expected at most %zu MiB, got %zu bytes or more", path, limit_in_mib, size);
    }
}

input_file read_file(const char* path, size_t limit_in_mib) {
    FILE* stream = fopen(path, "rb");
    struct stat status;
    if (stream == nullptr || fstat(fileno(stream), &status) != 0) {
        reject_input("%s: %s", path, strerror(errno));
    }
    check_size(path, (size_t)status.st_size, limit_in_mib);

    // A pipe has no size, so read until the end.
    input_file file = {.path = path};
    do {
        file.bytes = reallocate(file.bytes, file.size + MIB + 1, 1);
        file.size += fread(file.bytes + file.size, 1, MIB, stream);
        if (ferror(stream)) {
            reject_input("%s: %s", path, strerror(errno));
        }
        check_size(path, file.size, limit_in_mib);
    } while (!feof(stream));
    fclose(stream);
    file.bytes[file.size] = 0; // NOLINT(clang-analyzer-security.ArrayBound): fread returns at most MIB.

    size_t mark_size = strlen(BYTE_ORDER_MARK);
    if (strncmp(file.bytes, BYTE_ORDER_MARK, mark_size) == 0) {
        file.size -= mark_size;
        memmove(file.bytes, file.bytes + mark_size, file.size + 1);
    }
    if (file.size == 0) {
        reject_input("%s: expected a scenario or a model, got an empty file", path);
    }
    return file;
}

void trim_trailing_zeros(input_file* file) {
    size_t length = strlen(file->bytes), end = length;
    while (end < file->size && (file->bytes[end] == 0 || file->bytes[end] == '\r' || file->bytes[end] == '\n')) {
        end++;
    }
    if (end == file->size && length > 0) {
        file->size = length;
    }
}

void require_text(const input_file* file) {
    if (strlen(file->bytes) < file->size) {
        reject_input("%s: expected UTF-8 text, got a zero byte at offset %zu; is it UTF-16 or binary?", file->path,
                     strlen(file->bytes));
    }
}

void reject_input_at(const input_file* file, const char* position, const char* expected) {
    size_t line = 1, column = 1;
    for (const char* c = file->bytes; c < position; c++) {
        if (*c == '\n') {
            line++;
            column = 1;
        } else if ((*c & 0xC0) != 0x80) { // Editors count characters, not UTF-8's continuation bytes.
            column++;
        }
    }
    text_buffer rest = make_excerpt(position);
    if (position[strspn(position, " \t\r\n")] == 0) {
        reject_input("%s: line %zu, column %zu: expected %s, got the end of the file", file->path, line, column,
                     expected);
    }
    rest.text[1 + strcspn(rest.text + 1, "\r\n")] = 0;
    reject_input("%s: line %zu, column %zu: expected %s, got \"%s\"", file->path, line, column, expected, rest.text);
}

static const char* get_file_name(const char* path) {
    const char* slash = strrchr(path, '/');
    return slash != nullptr ? slash + 1 : path;
}

const char* get_extension(const char* path) {
    const char* dot = strrchr(get_file_name(path), '.');
    return dot != nullptr ? dot : "";
}

char* resolve_relative_path(const char* base_file, const char* path) {
    int directory_length = path[0] == '/' ? 0 : (int)(get_file_name(base_file) - base_file);
    size_t size = directory_length + strlen(path) + 1;
    char* joined = allocate(size, 1);
    snprintf(joined, size, "%.*s%s", directory_length, base_file, path);
    return joined;
}
