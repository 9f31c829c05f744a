#include "common/json.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define WHITESPACE " \t\r\n"

constexpr int MAX_DESCRIBED_NUMBERS = 16;

static text_buffer list_names(const char* const* names) {
    text_buffer list = {};
    for (size_t i = 0; names[i] != nullptr; i++) {
        const char* separator = names[i + 1] == nullptr ? " or " : ", ";
        append_text(&list, "%s%s", i > 0 ? separator : "", names[i]);
    }
    return list;
}

/// The index of `name`, or of the null that ends the list.
static uint32_t find_name(const char* const* names, const char* name) {
    uint32_t index = 0;
    while (names[index] != nullptr && strcmp(names[index], name) != 0) {
        index++;
    }
    return index;
}

/// Appends the steps from the root to `value`, and returns the root's file.
static const char* append_path(text_buffer* path, const json_value* value) {
    if (value->parent == nullptr) {
        return value->name;
    }
    const char* file = append_path(path, value->parent);
    if (value->name != nullptr) {
        append_text(path, "%s%s", value->parent->parent != nullptr ? "." : "",
                    value->name[0] != 0 ? make_excerpt(value->name).text : "\"\"");
    } else {
        size_t index = 0;
        for (const cJSON* item = value->parent->item->child; item != value->item; item = item->next) {
            index++;
        }
        append_text(path, "[%zu]", index);
    }
    return file;
}

static void append_number(text_buffer* description, double number) {
    if (isinf(number)) {
        append_text(description, "%sinfinity", number < 0 ? "-" : "");
    } else {
        append_text(description, "%.*g", DBL_DIG, number);
    }
}

static void append_array(text_buffer* description, const cJSON* array) {
    int length = 0, number_count = 0;
    for (const cJSON* item = array->child; item != nullptr; item = item->next) {
        length++;
        number_count += cJSON_IsNumber(item);
    }
    if (number_count < length || length > MAX_DESCRIBED_NUMBERS) {
        append_text(description, "an array of length %d", length);
        return;
    }
    append_text(description, "[");
    for (const cJSON* item = array->child; item != nullptr; item = item->next) {
        append_number(description, item->valuedouble);
        append_text(description, "%s", item->next != nullptr ? ", " : "");
    }
    append_text(description, "]");
}

text_buffer json_describe(json_value value) {
    const cJSON* item = value.item;
    text_buffer description = {};
    if (item == nullptr) {
        append_text(&description, "nothing");
    } else if (cJSON_IsNumber(item)) {
        append_number(&description, item->valuedouble);
        // Otherwise a value such as 1e-60 would seem to meet the condition that it failed.
        double rounded = (float)item->valuedouble;
        if (item->valuedouble != floor(item->valuedouble) && rounded == floor(rounded)) {
            append_text(&description, " (%.0f as a 32-bit float)", rounded);
        }
    } else if (cJSON_IsString(item)) {
        append_text(&description, "\"%s\"", make_excerpt(item->valuestring).text);
    } else if (cJSON_IsArray(item)) {
        append_array(&description, item);
    } else if (cJSON_IsBool(item)) {
        append_text(&description, "%s", cJSON_IsTrue(item) ? "true" : "false");
    } else {
        append_text(&description, "%s", cJSON_IsNull(item) ? "null" : "an object");
    }
    return description;
}

void json_reject(json_value value, const char* format, ...) {
    text_buffer path = {}, cause;
    const char* file = append_path(&path, &value);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.text, sizeof cause.text, format, arguments);
    va_end(arguments);
    reject_input("%s: %s: %s", file, value.parent != nullptr ? path.text : "the top level", cause.text);
}

void json_reject_unexpected(json_value value, const char* format, ...) {
    text_buffer expected;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(expected.text, sizeof expected.text, format, arguments);
    va_end(arguments);
    json_reject(value, "expected %s, got %s", expected.text, json_describe(value).text);
}

bool starts_json_object(const input_file* file) {
    return file->bytes[strspn(file->bytes, WHITESPACE)] == '{';
}

/// cJSON would report a failed allocation as a syntax error.
static void* allocate_for_cjson(size_t size) {
    return allocate(size, 1);
}

/// Whether cJSON stopped at `end` because the text before it leaves too many brackets open.
static bool is_too_deep(const char* start, const char* end) {
    int depth = 0;
    bool is_in_string = false;
    for (const char* c = start; c < end; c += *c == '\\' ? 2 : 1) {
        is_in_string ^= *c == '"';
        depth += is_in_string ? 0 : (*c == '[' || *c == '{') - (*c == ']' || *c == '}');
    }
    return depth >= CJSON_NESTING_LIMIT && (*end == '[' || *end == '{');
}

/// Where a key has no opening quote, as after a trailing comma, cJSON reports the position one byte too late.
static const char* correct_error_position(const char* start, const char* position) {
    if (position == start || strchr(WHITESPACE "0123456789\"[{,", position[-1]) != nullptr) {
        return position;
    }
    const char* previous = position - 1;
    while (previous > start && strchr(WHITESPACE, previous[-1]) != nullptr) {
        previous--;
    }
    bool is_key = previous > start && (previous[-1] == ',' || previous[-1] == '{');
    return is_key ? position - 1 : position;
}

json_value json_parse(const input_file* file, size_t offset, size_t size) {
    cJSON_InitHooks(&(cJSON_Hooks){allocate_for_cjson, free});
    const char *start = file->bytes + offset, *end = start;
    cJSON* root = cJSON_ParseWithLengthOpts(start, size, &end, false);
    if (root == nullptr && is_too_deep(start, end)) {
        text_buffer expected = {};
        append_text(&expected, "JSON nested at most %d deep", CJSON_NESTING_LIMIT);
        reject_input_at(file, end, expected.text);
    }
    if (root == nullptr) {
        reject_input_at(file, correct_error_position(start, end), "valid JSON");
    }
    end += strspn(end, WHITESPACE);
    if (end < start + size) {
        reject_input_at(file, end, "nothing after the JSON value");
    }
    return (json_value){.item = root, .name = file->path};
}

static const cJSON* require_type(json_value value, cJSON_bool (*has_type)(const cJSON*), const char* expected) {
    JSON_EXPECT(json_exists(value) && has_type(value.item), value, "%s", expected);
    return value.item;
}

// ---- Objects ----

static const cJSON* require_object(json_value value) {
    return require_type(value, cJSON_IsObject, "an object");
}

json_value json_get_member(const json_value* object, const char* key) {
    return (json_value){cJSON_GetObjectItemCaseSensitive(require_object(*object), key), object, key};
}

void json_check_keys(const json_value* object, const char* const* keys) {
    uint64_t seen = 0;
    for (cJSON* item = require_object(*object)->child; item != nullptr; item = item->next) {
        json_value member = {item, object, item->string};
        uint32_t index = find_name(keys, item->string);
        if (keys[index] == nullptr) {
            json_reject(member, "unknown key; expected %s", list_names(keys).text);
        }
        if ((seen >> index & 1) != 0) {
            json_reject(member, "duplicate key; expected one value, got %s and %s",
                        json_describe(json_get_member(object, item->string)).text, json_describe(member).text);
        }
        seen |= (uint64_t)1 << index;
    }
}

// ---- Arrays ----

json_value json_get_first(const json_value* array) {
    cJSON* first = json_exists(*array) ? require_type(*array, cJSON_IsArray, "an array")->child : nullptr;
    return (json_value){.item = first, .parent = array};
}

uint32_t json_get_length(json_value array) {
    return json_exists(json_get_first(&array)) ? (uint32_t)cJSON_GetArraySize(array.item) : 0;
}

uint32_t json_count_objects(json_value array) {
    for (json_value element = json_get_first(&array); json_exists(element); element = json_get_next(element)) {
        require_object(element);
    }
    return json_get_length(array);
}

// ---- Values ----

static double require_number(json_value value) {
    return require_type(value, cJSON_IsNumber, "a number")->valuedouble;
}

float json_read_float(json_value value) {
    float number = (float)require_number(value);
    JSON_EXPECT(isfinite(number), value, "a 32-bit float, from %.2g to %.2g", -FLT_MAX, FLT_MAX);
    return number;
}

float json_read_positive(json_value value) {
    float number = json_read_float(value);
    JSON_EXPECT(number > 0, value, "more than 0");
    return number;
}

float json_read_nonnegative_or(json_value value, float fallback) {
    float number = json_exists(value) ? json_read_float(value) : fallback;
    JSON_EXPECT(number >= 0, value, "at least 0");
    return number;
}

float json_read_unbounded_float(json_value value) {
    return require_number(value) == INFINITY ? INFINITY : json_read_float(value);
}

void json_read_floats(json_value array, float* numbers, uint32_t count) {
    JSON_EXPECT(cJSON_IsArray(array.item), array, "an array of %u numbers", count);
    if (json_get_length(array) != count) {
        json_reject(array, "expected an array of %u numbers, got an array of length %u", count, json_get_length(array));
    }
    json_value element = json_get_first(&array);
    for (uint32_t i = 0; i < count; i++, element = json_get_next(element)) {
        numbers[i] = json_read_float(element);
    }
}

heed_vec3 json_read_vec3(json_value array) {
    float n[3] = {};
    json_read_floats(array, n, 3);
    return (heed_vec3){n[0], n[1], n[2]};
}

static bool is_integer_in_range(json_value value, double min, double max) {
    double number = cJSON_GetNumberValue(value.item); // NaN for any other type.
    return number >= min && number <= max && number == floor(number);
}

uint32_t json_read_integer(json_value value, uint32_t min, uint32_t max) {
    JSON_EXPECT(is_integer_in_range(value, min, max), value, "an integer from %u to %u", min, max);
    return (uint32_t)value.item->valuedouble;
}

uint32_t json_read_index(json_value value, uint32_t count, const char* array_name) {
    JSON_EXPECT(count > 0, value, "an index into %s, which is empty", array_name);
    JSON_EXPECT(is_integer_in_range(value, 0, count - 1), value, "an index into %s, from 0 to %u", array_name,
                count - 1);
    return (uint32_t)value.item->valuedouble;
}

uint32_t json_read_mask_or(json_value value, uint32_t fallback) {
    return json_exists(value) ? json_read_integer(value, 0, UINT32_MAX) : fallback;
}

bool json_read_bool_or(json_value value, bool fallback) {
    return json_exists(value) ? cJSON_IsTrue(require_type(value, cJSON_IsBool, "true or false")) : fallback;
}

const char* json_read_string(json_value value) {
    return require_type(value, cJSON_IsString, "a string")->valuestring;
}

uint32_t json_read_choice(json_value value, const char* const* names) {
    const char* name = cJSON_GetStringValue(value.item);
    JSON_EXPECT(name != nullptr && names[find_name(names, name)] != nullptr, value, "%s", list_names(names).text);
    return find_name(names, name);
}
