// Checked access to a cJSON tree. A value links to its parent, so an error can name its file and its path.
#pragma once

#include "common/file.h"
#include "common/program.h"
#include "heed/geometry.h"

#include <cjson/cJSON.h>
#include <stdint.h>

/// A list of names for json_check_keys or json_read_choice.
#define NAMES(...) ((const char* const[]){__VA_ARGS__, nullptr})

typedef struct json_value {
    /// Null for a missing member.
    cJSON* item;
    /// Null for the root. It must outlive this value.
    const struct json_value* parent;
    /// A member's key, the root's file, or null for an element.
    const char* name;
} json_value;

bool starts_json_object(const input_file* file);

/// Parses the `size` bytes of the file from `offset`. The caller passes the root's item to cJSON_Delete.
json_value json_parse(const input_file* file, size_t offset, size_t size);

/// A short description for a message: the value itself, or its type and size if it is long.
text_buffer json_describe(json_value value);

/// Exits with "FILE: PATH: " and the formatted message.
PRINTF_LIKE(2) [[noreturn]] void json_reject(json_value value, const char* format, ...);

/// Exits with "FILE: PATH: expected X, got Y", where `format` gives X, and Y describes `value`.
PRINTF_LIKE(2) [[noreturn]] void json_reject_unexpected(json_value value, const char* format, ...);

/// Calls json_reject_unexpected unless `condition` holds.
#define JSON_EXPECT(condition, value, ...) ((condition) ? (void)0 : json_reject_unexpected(value, __VA_ARGS__))

static inline bool json_exists(json_value value) {
    return value.item != nullptr;
}

// ---- Objects ----

json_value json_get_member(const json_value* object, const char* key);

/// Rejects a repeated key, and one that is not among `keys`, of which there are 64 at most.
void json_check_keys(const json_value* object, const char* const* keys);

// ---- Arrays ----
// A missing array is an empty one.

/// Linear in the length.
uint32_t json_get_length(json_value array);

/// The length of an array that must hold only objects, which bounds the memory allocated per byte of input.
uint32_t json_count_objects(json_value array);

json_value json_get_first(const json_value* array);

static inline json_value json_get_next(json_value element) {
    element.item = element.item->next;
    return element;
}

// ---- Values ----
// Each rejects a missing value and one of another type. Those that end in _or give the fallback for a missing one.

float json_read_float(json_value value);
float json_read_positive(json_value value);
float json_read_nonnegative_or(json_value value, float fallback);
/// Also takes a number too large for a double, such as 1e999, as infinity.
float json_read_unbounded_float(json_value value);
void json_read_floats(json_value array, float* numbers, uint32_t count);
heed_vec3 json_read_vec3(json_value array);
uint32_t json_read_integer(json_value value, uint32_t min, uint32_t max);
/// An index into `array_name`, which has `count` elements.
uint32_t json_read_index(json_value value, uint32_t count, const char* array_name);
uint32_t json_read_mask_or(json_value value, uint32_t fallback);
bool json_read_bool_or(json_value value, bool fallback);
const char* json_read_string(json_value value);
/// The index of the string among `names`.
uint32_t json_read_choice(json_value value, const char* const* names);
