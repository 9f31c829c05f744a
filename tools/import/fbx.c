#include "import/fbx.h"

#include <stdint.h>
#include <string.h>
#include <strings.h>

// A property is a name, a type, a label, flags and a value.
// In a binary file, a string is an S, a 32-bit length and the characters.
#define BINARY_MAGIC "Kaydara FBX Binary"
#define BINARY_WORD "S\x0a\0\0\0Visibility"
#define BINARY_NUMBER "S\x0a\0\0\0Number\0\0\0\0"
constexpr int BINARY_STRING_HEADER_SIZE = 5;
#define TEXT_WORD "\"Visibility\""
#define TEXT_NUMBER "\"Number\"    "
#define LENGTH(literal) (sizeof(literal) - 1)

static_assert(sizeof BINARY_WORD == sizeof BINARY_NUMBER && sizeof TEXT_WORD == sizeof TEXT_NUMBER, "nothing may move");

bool is_fbx(const input_file* file) {
    return strcasecmp(get_extension(file->path), ".fbx") == 0;
}

/// Whether a real number follows the label and flags that start at `offset`. assimp rejects a Number that is not one.
static bool has_real_value(const input_file* file, size_t offset) {
    for (int i = 0; i < 2 && offset + BINARY_STRING_HEADER_SIZE < file->size; i++) {
        offset += BINARY_STRING_HEADER_SIZE + (uint8_t)file->bytes[offset + 1];
    }
    return offset < file->size && (file->bytes[offset] == 'D' || file->bytes[offset] == 'F');
}

static void retype_in_binary(input_file* file) {
    static const char name_and_type[] = BINARY_WORD BINARY_WORD;
    for (size_t i = 0; i + LENGTH(name_and_type) < file->size; i++) {
        if (file->bytes[i] == 'S' && memcmp(file->bytes + i, name_and_type, LENGTH(name_and_type)) == 0 &&
            has_real_value(file, i + LENGTH(name_and_type))) {
            memcpy(file->bytes + i + LENGTH(BINARY_WORD), BINARY_NUMBER, LENGTH(BINARY_NUMBER));
        }
    }
}

static void retype_in_text(input_file* file) {
    for (char* next = file->bytes; (next = strstr(next, TEXT_WORD)) != nullptr;) {
        next += LENGTH(TEXT_WORD);
        next += strspn(next, ", \t");
        if (strncmp(next, TEXT_WORD, LENGTH(TEXT_WORD)) == 0) {
            memcpy(next, TEXT_NUMBER, LENGTH(TEXT_NUMBER));
        }
    }
}

void expose_fbx_visibility(input_file* file) {
    if (strncmp(file->bytes, BINARY_MAGIC, LENGTH(BINARY_MAGIC)) == 0) {
        retype_in_binary(file);
    } else {
        retype_in_text(file);
    }
}
