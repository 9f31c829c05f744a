// Input files, read whole.
#pragma once

#include <stddef.h>

typedef struct input_file {
    const char* path;
    /// Without a leading byte-order mark, and followed by a zero. The caller frees them.
    char* bytes;
    size_t size;
} input_file;

/// Rejects a file that cannot be read or is empty, and one over the limit.
input_file read_file(const char* path, size_t limit_in_mib);

/// Shortens a text that is followed only by zero bytes and line ends, as ZBrush's files are.
void trim_trailing_zeros(input_file* file);

/// Rejects a file with zero bytes in it.
void require_text(const input_file* file);

/// Rejects the file, with the line, the column and the text at `position`, which points into its bytes.
[[noreturn]] void reject_input_at(const input_file* file, const char* position, const char* expected);

/// From the last dot of the file's name, or "".
const char* get_extension(const char* path);

/// `path` as seen from the directory that holds `base_file`. The caller frees it.
char* resolve_relative_path(const char* base_file, const char* path);
