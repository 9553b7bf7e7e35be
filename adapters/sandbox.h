/* sandbox.h: connects a C or C++ game to Collision Sandbox. It needs C99 or C++11, and works under any locale.

   Record a trace, for `sandbox check trace.jsonl`:
       sandbox_trace trace;
       sandbox_open(&trace, "trace.jsonl");
       sandbox_rect(&trace, "wall", 420, 0, 4, 200);         before the first frame: what stands still
       while (running) {
           sandbox_begin_frame(&trace);
           sandbox_rect(&trace, "player", r.x, r.y, r.w, r.h);
           sandbox_expect(&trace, "player", "wall", hit);    optional: what your own code answered
           sandbox_end_frame(&trace);
       }
       sandbox_close(&trace);

   Record clicks, for `sandbox pick click.json`:
       sandbox_camera camera = sandbox_camera_of(view, projection, window_width, window_height);
       sandbox_click("click.json", &camera, mouse_x, mouse_y, ray_origin, ray_direction);

   Answer `sandbox verify --run ./program circle rect`:
       double n[SANDBOX_MAX_NUMBERS];
       while (sandbox_read_case(n)) sandbox_answer(hits(n[0], n[1], n[2], n[3], n[4], n[5], n[6]));
*/
#ifndef SANDBOX_H
#define SANDBOX_H

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SANDBOX_MAX_NUMBERS 256 /* of one case */
#define SANDBOX_MAX_CLICKS 1000 /* of one pick case; the next begins another */

/* JSON. Names that end in an underscore are this file's own. */

typedef struct { char *bytes; size_t length, room; } sandbox_text_;

static inline void sandbox_put_(sandbox_text_ *text, const char *more) {
    size_t count = strlen(more);
    if (text->length + count >= text->room) {
        text->room = 2 * (text->length + count) + 64;
        if (!(text->bytes = (char *)realloc(text->bytes, text->room))) abort();
    }
    memcpy(text->bytes + text->length, more, count + 1);
    text->length += count;
}

static inline const char *sandbox_read_(const sandbox_text_ *text) { return text->length ? text->bytes : ""; }

static inline void sandbox_string_(sandbox_text_ *text, const char *string) {
    sandbox_put_(text, "\"");
    for (; *string; string++) {
        char one[8] = {*string, 0};
        unsigned code = (unsigned char)*string;
        if (code < 32 || code == '"' || code == '\\') snprintf(one, sizeof one, "\\u%04x", code);
        sandbox_put_(text, one);
    }
    sandbox_put_(text, "\"");
}

/* With all its digits, and a point whatever the locale has. */
static inline const char *sandbox_digits_(double number, char out[48]) {
    const char *mark = localeconv()->decimal_point;
    char *at;
    snprintf(out, 48, "%.17g", number);
    if (strstr(out, "nan")) return "NaN"; /* told from the text, since -ffast-math drops isnan */
    if (strstr(out, "inf")) return out[0] == '-' ? "-Infinity" : "Infinity";
    if ((at = strstr(out, mark))) {
        *at = '.';
        memmove(at + 1, at + strlen(mark), strlen(at + strlen(mark)) + 1);
    }
    return out;
}

/* Appends `"key": ` and a number, or with several a list. */
static inline void sandbox_field_(sandbox_text_ *text, const char *key, const double *numbers, int count) {
    char digits[48];
    sandbox_string_(text, key);
    sandbox_put_(text, count > 1 ? ": [" : ": ");
    for (int k = 0; k < count; k++) {
        sandbox_put_(text, k ? ", " : "");
        sandbox_put_(text, sandbox_digits_(numbers[k], digits));
    }
    sandbox_put_(text, count > 1 ? "]" : "");
}

static inline void sandbox_floats_(sandbox_text_ *text, const char *key, const float *numbers, int count) {
    double wide[16];
    for (int k = 0; k < count; k++) wide[k] = numbers[k];
    sandbox_field_(text, key, wide, count);
}

static inline sandbox_text_ *sandbox_comma_(sandbox_text_ *list) {
    sandbox_put_(list, list->length ? ", " : "");
    return list;
}

/* Traces. Names are UTF-8, and a name follows one shape from frame to frame. */

typedef struct {
    FILE *file;
    int has_header;
    sandbox_text_ shapes, expect, teleported, values;
} sandbox_trace;

/* Returns 0 if the file cannot be written, and says why. The other calls then do nothing. */
static inline int sandbox_open(sandbox_trace *trace, const char *path) {
    memset(trace, 0, sizeof *trace);
    if (!(trace->file = fopen(path, "wb"))) perror(path);
    return trace->file != NULL;
}

static inline void sandbox_begin_frame(sandbox_trace *trace) {
    if (trace->file && !trace->has_header) {
        fprintf(trace->file, "{\"format\": \"collision-sandbox-trace\", \"version\": 1, \"shapes\": [%s]}\n",
                sandbox_read_(&trace->shapes));
    }
    trace->has_header = 1;
    trace->shapes.length = 0;
}

/* The frame is then on disk, so a crash loses nothing, and `sandbox --follow` shows it. */
static inline void sandbox_end_frame(sandbox_trace *trace) {
    if (trace->file) {
        fprintf(trace->file, "{\"shapes\": [%s], \"expect\": [%s], \"teleported\": [%s], \"values\": {%s}}\n",
                sandbox_read_(&trace->shapes), sandbox_read_(&trace->expect), sandbox_read_(&trace->teleported),
                sandbox_read_(&trace->values));
        fflush(trace->file);
    }
    trace->shapes.length = trace->expect.length = trace->teleported.length = trace->values.length = 0;
}

static inline void sandbox_close(sandbox_trace *trace) {
    sandbox_begin_frame(trace);
    if (trace->file) fclose(trace->file);
    free(trace->shapes.bytes), free(trace->expect.bytes), free(trace->teleported.bytes), free(trace->values.bytes);
    memset(trace, 0, sizeof *trace);
}

static inline void sandbox_item_(sandbox_trace *trace, const char *name, const char *type) {
    sandbox_put_(sandbox_comma_(&trace->shapes), "{\"name\": ");
    sandbox_string_(&trace->shapes, name);
    sandbox_put_(&trace->shapes, ", \"type\": ");
    sandbox_string_(&trace->shapes, type);
}

/* Any type of a scene file. `fields` names each field, with its length if it is a list: "center:3 radius". */
static inline void sandbox_shape(sandbox_trace *trace, const char *name, const char *type, const char *fields,
                                 const double *numbers) {
    char key[32];
    int used;
    sandbox_item_(trace, name, type);
    while (sscanf(fields, " %31[^: ]%n", key, &used) == 1) {
        char *end = NULL;
        int count = fields[used] == ':' ? (int)strtol(fields + used + 1, &end, 10) : 1;
        sandbox_field_(sandbox_comma_(&trace->shapes), key, numbers, count);
        numbers += count;
        fields = end ? end : fields + used;
    }
    sandbox_put_(&trace->shapes, "}");
}

static inline void sandbox_rect(sandbox_trace *trace, const char *name, double x, double y, double w, double h) {
    double numbers[] = {x, y, w, h};
    sandbox_shape(trace, name, "rect", "x y width height", numbers);
}

static inline void sandbox_circle(sandbox_trace *trace, const char *name, double x, double y, double radius) {
    double numbers[] = {x, y, radius};
    sandbox_shape(trace, name, "circle", "center:2 radius", numbers);
}

static inline void sandbox_box(sandbox_trace *trace, const char *name, const float *low, const float *high) {
    double numbers[] = {low[0], low[1], low[2], high[0], high[1], high[2]};
    sandbox_shape(trace, name, "box", "min:3 max:3", numbers);
}

static inline void sandbox_sphere(sandbox_trace *trace, const char *name, const float *center, double radius) {
    double numbers[] = {center[0], center[1], center[2], radius};
    sandbox_shape(trace, name, "sphere", "center:3 radius", numbers);
}

/* A polygon, of `count` points with 2 numbers each; or a hull, with 3. */
static inline void sandbox_points(sandbox_trace *trace, const char *name, const float *points, int count, int axes) {
    char digits[48];
    sandbox_item_(trace, name, axes == 2 ? "polygon" : "hull");
    sandbox_put_(&trace->shapes, ", \"points\": [[");
    for (int k = 0; k < count * axes; k++) {
        sandbox_put_(&trace->shapes, !k ? "" : k % axes ? ", " : "], [");
        sandbox_put_(&trace->shapes, sandbox_digits_(points[k], digits));
    }
    sandbox_put_(&trace->shapes, "]]}");
}

static inline void sandbox_expect(sandbox_trace *trace, const char *a, const char *b, int hit) {
    sandbox_put_(sandbox_comma_(&trace->expect), "{\"a\": ");
    sandbox_string_(&trace->expect, a);
    sandbox_put_(&trace->expect, ", \"b\": ");
    sandbox_string_(&trace->expect, b);
    sandbox_put_(&trace->expect, hit ? ", \"hit\": true}" : ", \"hit\": false}");
}

/* It has jumped on purpose since the frame before. */
static inline void sandbox_teleported(sandbox_trace *trace, const char *name) {
    sandbox_string_(sandbox_comma_(&trace->teleported), name);
}

/* One of the game's own numbers, to be plotted. */
static inline void sandbox_value(sandbox_trace *trace, const char *name, double value) {
    sandbox_field_(sandbox_comma_(&trace->values), name, &value, 1);
}

/* Pick cases. */

typedef struct {
    float view[16], projection[16]; /* those that you draw with, as glUniformMatrix4fv takes them untransposed */
    float window[2];                /* in the mouse's units */
    float framebuffer[2];           /* in pixels; zeros for the window's size */
    float viewport[4];              /* x, y, width, height in pixels from the TOP left; zeros for all of it */
    float depth_range[2];           /* -1, 1 in OpenGL; 0, 1 in Direct3D and Vulkan */
    int ndc_y_down;                 /* 1 in Vulkan */
} sandbox_camera;

static inline sandbox_camera sandbox_camera_of(const float *view, const float *projection, double w, double h) {
    sandbox_camera camera = {{0}, {0}, {(float)w, (float)h}, {0}, {0}, {-1, 1}, 0};
    memcpy(camera.view, view, sizeof camera.view);
    memcpy(camera.projection, projection, sizeof camera.projection);
    return camera;
}

/* Writes the raw mouse position and your ray, with the earlier clicks if the camera has not changed since. */
static inline int sandbox_click(const char *path, const sandbox_camera *camera, double x, double y,
                                const float *origin, const float *direction) {
    static sandbox_camera last;
    static sandbox_text_ samples, head;
    static int count;
    double click[] = {x, y};
    FILE *file;
    if (memcmp(&last, camera, sizeof last) || count == SANDBOX_MAX_CLICKS) samples.length = count = 0;
    last = *camera, count++, head.length = 0;
    sandbox_floats_(&head, "view", camera->view, 16);
    sandbox_floats_(sandbox_comma_(&head), "projection", camera->projection, 16);
    sandbox_floats_(sandbox_comma_(&head), "window", camera->window, 2);
    if (camera->framebuffer[0] > 0) sandbox_floats_(sandbox_comma_(&head), "framebuffer", camera->framebuffer, 2);
    if (camera->viewport[2] > 0) sandbox_floats_(sandbox_comma_(&head), "viewport", camera->viewport, 4);
    sandbox_floats_(sandbox_comma_(&head), "depth_range", camera->depth_range, 2);
    sandbox_put_(&head, camera->ndc_y_down ? ", \"ndc_y\": \"down\"" : "");
    sandbox_put_(sandbox_comma_(&samples), "\n{");
    sandbox_field_(&samples, "click", click, 2);
    sandbox_put_(&samples, ", \"ray\": {");
    sandbox_floats_(&samples, "origin", origin, 3);
    sandbox_floats_(sandbox_comma_(&samples), "direction", direction, 3);
    sandbox_put_(&samples, "}}");
    if (!(file = fopen(path, "wb"))) return perror(path), 0;
    fprintf(file, "{%s, \"samples\": [%s]}\n", head.bytes, samples.bytes);
    return fclose(file) == 0;
}

/* `sandbox verify --run`. */

/* Reads the fields of a, the motion if any, and the fields of b. Returns how many numbers that is; 0 at the end. */
static inline int sandbox_read_case(double numbers[SANDBOX_MAX_NUMBERS]) {
    char line[SANDBOX_MAX_NUMBERS * 26], word[64], local[80], *at = line, *point;
    int count = 0, used;
    if (!fgets(line, sizeof line, stdin)) return 0;
    for (; count < SANDBOX_MAX_NUMBERS && sscanf(at, "%63s%n", word, &used) == 1; at += used) {
        if ((point = strchr(word, '.'))) *point = 0;
        snprintf(local, sizeof local, "%s%s%s", word, point ? localeconv()->decimal_point : "", point ? point + 1 : "");
        numbers[count++] = strtod(local, NULL);
    }
    return count;
}

/* A push-out of 2 or 3 numbers. With a count of 0 it is `none`. */
static inline void sandbox_answer_vector(const double *numbers, int count) {
    char digits[48];
    for (int k = 0; k < count; k++) printf("%s%s", k ? " " : "", sandbox_digits_(numbers[k], digits));
    puts(count ? "" : "none");
    fflush(stdout);
}

/* True or false, a gap, a time or a distance. */
static inline void sandbox_answer(double number) { sandbox_answer_vector(&number, 1); }

static inline void sandbox_answer_move(double x, double y) {
    double move[] = {x, y};
    sandbox_answer_vector(move, 2);
}

/* No overlap, no impact or no hit. */
static inline void sandbox_answer_none(void) { sandbox_answer_vector(NULL, 0); }

#endif
