#include "common/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

constexpr int MAX_EXCERPT_LENGTH = 80;

void append_text(text_buffer* buffer, const char* format, ...) {
    size_t length = strlen(buffer->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer->text + length, sizeof buffer->text - length, format, arguments);
    va_end(arguments);
}

static bool is_continuation_byte(unsigned char byte) {
    return (byte & 0xC0) == 0x80;
}

text_buffer make_excerpt(const char* text) {
    int length = (int)strnlen(text, MAX_EXCERPT_LENGTH);
    while (text[length] != 0 && length > MAX_EXCERPT_LENGTH - 3 && is_continuation_byte(text[length])) {
        length--;
    }
    text_buffer excerpt = {};
    append_text(&excerpt, "%.*s%s", length, text, text[length] != 0 ? "..." : "");
    return excerpt;
}

/// The length of the UTF-8 sequence that starts at `bytes`, or 0 if its lead byte or a continuation byte is invalid.
static size_t get_sequence_length(const unsigned char* bytes) {
    if (bytes[0] < 0x80) {
        return 1;
    }
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4) {
        return 0;
    }
    size_t length = 2 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    for (size_t i = 1; i < length; i++) {
        if (!is_continuation_byte(bytes[i])) {
            return 0;
        }
    }
    return length;
}

void print_escaped(FILE* stream, const char* text) {
    for (const unsigned char* next = (const unsigned char*)text; *next != 0;) {
        size_t length = get_sequence_length(next);
        if (length == 0) {
            fprintf(stream, "\\x%02x", *next);
            length = 1;
        } else if (iscntrl(next[0]) || (next[0] == 0xC2 && next[1] <= 0x9F)) { // The C0 and C1 controls.
            fprintf(stream, "\\u%04x", next[length - 1]);
        } else {
            fwrite(next, 1, length, stream);
        }
        next += length;
    }
}
