#include "import/gltf_uri.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#define BASE64_MARK ";base64"

/// A zero follows the bytes. A % that starts no escape stands for itself.
static byte_span decode_percent_escapes(const char* text) {
    byte_span decoded = {allocate(strlen(text) + 1, 1), 0};
    while (*text != 0) {
        if (text[0] == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2])) {
            decoded.bytes[decoded.size++] = (uint8_t)strtoul((char[]){text[1], text[2], 0}, nullptr, 16);
            text += 3;
        } else {
            decoded.bytes[decoded.size++] = (uint8_t)*text++;
        }
    }
    return decoded;
}

/// Decodes in place, and returns the new size.
static size_t decode_base64(byte_span text, json_value uri) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t size = 0;
    uint32_t bits = 0, bit_count = 0;
    for (size_t i = 0; i < text.size && text.bytes[i] != '='; i++) {
        const char* digit = memchr(digits, text.bytes[i], sizeof digits - 1);
        if (digit == nullptr) {
            if (!isspace(text.bytes[i])) {
                json_reject(uri, "expected base64, got byte 0x%02x at offset %zu of the data", text.bytes[i], i);
            }
            continue;
        }
        bits = bits << 6 | (uint32_t)(digit - digits);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            text.bytes[size++] = (uint8_t)(bits >> bit_count);
        }
    }
    return size;
}

static byte_span load_data(json_value uri) {
    const char *text = json_read_string(uri), *comma = strchr(text, ','), *mark = strstr(text, BASE64_MARK);
    JSON_EXPECT(comma != nullptr, uri, "a data URI with a comma before its data");
    byte_span data = decode_percent_escapes(comma + 1);
    if (mark != nullptr && mark < comma) {
        data.size = decode_base64(data, uri);
    }
    return data;
}

/// The path of the regular file of that name, or null. The caller frees it.
static char* find_file(const char* model_path, const char* name) {
    char* path = resolve_relative_path(model_path, name);
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        free(path);
        return nullptr;
    }
    return path;
}

/// Exporters write backslashes, and paths on the artist's own machine. So this tries the name as it is, and then ever
/// longer ends of it, from the file's own name up. It changes `name`.
static char* search_for_file(const char* model_path, char* name) {
    char* path = find_file(model_path, name);
    for (char* c = name; (c = strchr(c, '\\')) != nullptr;) {
        *c = '/';
    }
    path = path != nullptr ? path : find_file(model_path, name);
    for (size_t i = strlen(name); path == nullptr && i > 0; i--) {
        path = name[i - 1] == '/' ? find_file(model_path, name + i) : nullptr;
    }
    return path;
}

/// Unlike read_file, this keeps first bytes that happen to look like a byte-order mark.
static byte_span read_binary_file(const char* path, json_value uri) {
    FILE* stream = fopen(path, "rb");
    struct stat status;
    if (stream == nullptr || fstat(fileno(stream), &status) != 0) {
        json_reject(uri, "%s: %s", path, strerror(errno));
    }
    byte_span data = {allocate((size_t)status.st_size, 1), 0};
    data.size = fread(data.bytes, 1, (size_t)status.st_size, stream);
    if (ferror(stream)) {
        json_reject(uri, "%s: %s", path, strerror(errno));
    }
    fclose(stream);
    return data;
}

byte_span load_uri(const char* model_path, json_value uri) {
    const char* text = json_read_string(uri);
    if (strncasecmp(text, "data:", strlen("data:")) == 0) {
        return load_data(uri);
    }
    char* name = (char*)decode_percent_escapes(text).bytes;
    char* path = search_for_file(model_path, name);
    if (path == nullptr) { // Some exporters do not escape a % in a file's name.
        path = search_for_file(model_path, memcpy(name, text, strlen(text) + 1));
    }
    if (path == nullptr) {
        json_reject_unexpected(uri, "the name of an existing file, relative to the model");
    }
    byte_span data = read_binary_file(path, uri);
    free(path);
    free(name);
    return data;
}
