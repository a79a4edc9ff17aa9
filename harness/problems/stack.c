#include "problems/stack.h"

#include "base/files.h"
#include "problems/array_file.h"
#include "problems/letters.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { MOST_GIB = 64, MOST_LISTED = 16, BLOCK_BYTES = 32 << 20 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

struct stack_store {
    memory_arena *arena;
    GHashTable *stacks; /* by file, array, axes and kind */
    GHashTable *inputs; /* by path */
    FILE *unpacked;
};

stack_store *stack_store_create(memory_arena *arena) {
    stack_store *store = arena_allocate(arena, 1, sizeof *store);
    *store = (stack_store){arena, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           g_hash_table_new(g_str_hash, g_str_equal), NULL};
    return store;
}

void stack_store_destroy(stack_store *store) {
    g_hash_table_unref(store->stacks);
    g_hash_table_unref(store->inputs);
    g_clear_pointer(&store->unpacked, fclose);
}

static gb_status fail_unpacking(gb_error *error) {
    fail_errno(error, g_get_tmp_dir(), "unpack a stack here; set TMPDIR to another folder");
    return error->status = GB_ENVIRONMENT;
}

/* A file without a name, so that nothing is left of it however the program ends. */
static gb_status create_temporary(FILE **file, gb_error *error) {
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "gridbench-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    *file = descriptor >= 0 && g_unlink(path) == 0 ? fdopen(descriptor, "w+") : NULL;
    return *file ? GB_OK : fail_unpacking(error);
}

static gb_status flush(FILE *file, gb_error *error) {
    return fflush(file) == 0 && !ferror(file) ? GB_OK : fail_unpacking(error);
}

static gb_status fail_choice(const GArray *entries, const char *wanted, gb_error *error) {
    g_autoptr(GString) list = g_string_new(entries->len ? "" : "none");
    for (guint i = 0; i < MIN(entries->len, MOST_LISTED); i++) {
        const array_entry *each = &g_array_index(entries, array_entry, i);
        g_autofree char *name = g_utf8_make_valid(each->name, -1);
        g_autofree char *shape = npy_shape_text(&each->form);
        g_string_append_printf(list, "%s%.40s %s", i ? ", " : "", name, shape);
    }
    g_string_append(list, entries->len > MOST_LISTED ? " and more" : "");
    if (wanted) {
        return gb_fail(error, GB_BAD_INPUT, "there is no array '%s'; it has %s", wanted, list->str);
    }
    return gb_fail(error, GB_BAD_INPUT,
                   "choose one of its arrays, as in {file: FILE, array: NAME}; it has %s",
                   list->str);
}

static gb_status choose_array(const GArray *entries, const char *wanted, array_entry *chosen,
                              gb_error *error) {
    for (guint i = 0; i < entries->len; i++) {
        *chosen = g_array_index(entries, array_entry, i);
        if (wanted ? strcmp(wanted + (*wanted == '/'), chosen->name) == 0 : entries->len == 1) {
            return npy_check_type(&chosen->form, error);
        }
    }
    if (entries->len == 1 && !*chosen->name) {
        return gb_fail(error, GB_BAD_INPUT, "a .npy file has only one array; leave out 'array'");
    }
    return fail_choice(entries, wanted, error);
}

typedef enum axis_role { AXIS_INDEX, AXIS_Y, AXIS_X, AXIS_ROLES } axis_role;

/* The roles of an array's axes, as far as they count. */
typedef struct axis_list {
    size_t count;
    int roles[AXIS_ROLES];
} axis_list;

static gb_status read_axes(const yaml_node *node, axis_list *axes, gb_error *error) {
    static const char *const names[] = {"index", "y", "x", NULL};
    unsigned seen = 0;
    axes->count = yaml_count(node);
    for (size_t i = 0; i < MIN(axes->count, AXIS_ROLES); i++) {
        TRY(yaml_choice(yaml_item(node, i), "axis", names, &axes->roles[i], error));
        seen |= 1U << (unsigned)axes->roles[i];
    }
    unsigned needed = 1U << AXIS_X | 1U << AXIS_Y | (axes->count > 2 ? 1U << AXIS_INDEX : 0);
    if (node && (seen != needed || axes->count > AXIS_ROLES)) {
        return fail_at(error, node->where,
                       "'axes' must name each of x and y once, and index in a stack, as in "
                       "[x, y, index]");
    }
    return GB_OK;
}

/* Sides, and how many items apart their steps lie in the file, by axis_role. */
typedef struct layout {
    uint64_t sides[AXIS_ROLES], strides[AXIS_ROLES];
} layout;

/* Further axes of size 1 are passed over: first the second, where PyTorch has its channels. */
static bool lay_out(npy_array form, axis_list axes, layout *found) {
    while (form.rank > axes.count) {
        size_t spare = form.sides[1] == 1 ? 1 : form.rank - 1;
        while (spare > 0 && form.sides[spare] != 1) {
            spare--;
        }
        if (form.sides[spare] != 1) {
            return false;
        }
        memmove(&form.sides[spare], &form.sides[spare + 1],
                (--form.rank - spare) * sizeof *form.sides);
    }
    *found = (layout){{1, 1, 1}, {0}};
    uint64_t stride = 1;
    for (size_t k = 0; k < form.rank; k++) {
        size_t i = form.by_columns ? k : form.rank - 1 - k;
        found->sides[axes.roles[i]] = form.sides[i];
        found->strides[axes.roles[i]] = stride;
        stride *= form.sides[i];
    }
    return form.rank == axes.count;
}

static gb_status find_layout(const npy_array *form, axis_list axes, stack_kind kind, layout *found,
                             gb_error *error) {
    if (kind == STACK_OF_POINTS) {
        axes = (axis_list){2, {AXIS_INDEX, AXIS_X}};
    } else if (axes.count == 0) {
        axes = form->rank > 2 ? (axis_list){3, {AXIS_INDEX, AXIS_Y, AXIS_X}}
                              : (axis_list){2, {AXIS_Y, AXIS_X}};
    }
    g_autofree char *shape = npy_shape_text(form);
    if (!lay_out(*form, axes, found) || (kind == STACK_OF_POINTS && found->sides[AXIS_X] != 2)) {
        return gb_fail(error, GB_BAD_INPUT, "the array has the shape %s, but %s", shape,
                       kind == STACK_OF_POINTS
                           ? "points are N x 2"
                           : "a map is H x W, and a stack N x H x W or N x 1 x H x W");
    }
    TRY(map_check_size(found->sides[AXIS_X], found->sides[AXIS_Y], (location){0}, error));
    uint64_t plane_bytes = found->sides[AXIS_X] * found->sides[AXIS_Y] * npy_item_size(form);
    uint64_t count = found->sides[AXIS_INDEX];
    if (count == 0 || count > ((uint64_t)MOST_GIB << 30U) / plane_bytes) {
        return gb_fail(error, GB_BAD_INPUT,
                       "the array has the shape %s, but a stack has at least one plane and at most "
                       "%d GiB",
                       shape, MOST_GIB);
    }
    if (form->size < count * plane_bytes) {
        return gb_fail(error, GB_BAD_INPUT,
                       "the array is truncated: the file holds less than its shape of %s", shape);
    }
    return GB_OK;
}

static size_t plane_bytes(const stack *self) {
    return self->plane.width * self->plane.height * npy_item_size(&self->plane);
}

/* Where the index is not the slowest axis, the file holds a `piece` of every plane, then the next
 * piece of every plane, and so on. They are put together for a block of planes at a time. */
static gb_status gather_planes(const stack *self, size_t piece, FILE *in, FILE *out,
                               gb_error *error) {
    size_t bytes = plane_bytes(self);
    size_t block = CLAMP(BLOCK_BYTES / bytes, 1, self->count);
    g_autofree char *planes = g_try_malloc_n(block, bytes);
    g_autofree char *pieces = g_try_malloc_n(block, piece);
    if (!planes || !pieces) {
        return gb_fail(error, GB_NO_MEMORY, "not enough memory to read the array");
    }
    for (uint64_t first = 0; first < self->count; first += block) {
        size_t count = MIN(block, self->count - first);
        for (size_t at = 0; at < bytes; at += piece) {
            if (fseeko(in, (off_t)(self->offset + at * self->count + first * piece), SEEK_SET) ||
                fread(pieces, piece, count, in) != count) {
                return fail_errno(error, self->input.path, "read it");
            }
            for (size_t i = 0; i < count; i++) {
                memcpy(planes + i * bytes + at, pieces + i * piece, piece);
            }
        }
        fwrite(planes, bytes, count, out);
    }
    return GB_OK;
}

static gb_status place_planes(stack_store *store, const array_format *format,
                              const array_entry *entry, size_t piece, stack *made,
                              gb_error *error) {
    const char *path = made->input.path;
    bool is_scattered = made->count > 1 && piece < plane_bytes(made);
    made->descriptor = -1;
    made->offset = format->unpack ? 0 : entry->offset;
    if (!format->unpack && !is_scattered) {
        return GB_OK;
    }
    TRY(store->unpacked ? GB_OK : create_temporary(&store->unpacked, error));
    off_t start = ftello(store->unpacked);
    g_autoptr(FILE) scattered = NULL;
    if (!is_scattered) {
        TRY(format->unpack(path, entry, store->unpacked, error));
    } else if (format->unpack) {
        TRY(create_temporary(&scattered, error));
        TRY(format->unpack(path, entry, scattered, error));
        TRY(flush(scattered, error));
    } else if (!(scattered = fopen(path, "rbe"))) {
        return fail_errno(error, path, "read it");
    }
    TRY(scattered ? gather_planes(made, piece, scattered, store->unpacked, error) : GB_OK);
    made->descriptor = fileno(store->unpacked);
    made->offset = (uint64_t)start;
    return flush(store->unpacked, error);
}

static gb_status load(stack_store *store, const char *wanted, axis_list axes, stack_kind kind,
                      stack *made, gb_error *error) {
    const char *path = made->input.path;
    TRY(file_check_fetched(path, error));
    const array_format *format = array_format_of(path);
    if (!format) {
        return gb_fail(error, GB_BAD_INPUT, "not a .npy, .npz or HDF5 file");
    }
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(array_entry));
    array_entry entry = {0};
    layout found = {0};
    TRY(format->list(store->arena, path, entries, error));
    TRY(choose_array(entries, wanted, &entry, error));
    TRY(find_layout(&entry.form, axes, kind, &found, error));
    made->array = entry.name;
    made->has_siblings = entries->len > 1;
    made->has_index = found.strides[AXIS_INDEX] > 0;
    made->count = found.sides[AXIS_INDEX];
    made->plane = entry.form;
    made->plane.width = found.sides[AXIS_X];
    made->plane.height = found.sides[AXIS_Y];
    made->plane.by_columns = found.strides[AXIS_Y] < found.strides[AXIS_X];
    made->plane.size = plane_bytes(made);
    TRY(place_planes(store, format, &entry, found.strides[AXIS_INDEX] * npy_item_size(&entry.form),
                     made, error));
    const input_file *known = g_hash_table_lookup(store->inputs, path);
    made->input = known ? *known : made->input;
    TRY(known ? GB_OK : file_hash(path, &made->input.hash, error));
    g_hash_table_insert(store->inputs, (void *)path, &made->input);
    return GB_OK;
}

gb_status stack_open(stack_store *store, const char *path, const yaml_node *keys, stack_kind kind,
                     const stack **opened, gb_error *error) {
    const char *wanted = NULL;
    axis_list axes = {0};
    TRY(yaml_text(yaml_get(keys, "array"), "array", &wanted, error));
    TRY(read_axes(yaml_get(keys, "axes"), &axes, error));
    g_autofree char *key = g_strdup_printf("%d %d%d%d %s\n%s", kind, axes.roles[0], axes.roles[1],
                                           axes.roles[2], wanted ? wanted : "", path);
    *opened = g_hash_table_lookup(store->stacks, key);
    if (*opened) {
        return GB_OK;
    }
    stack *made = arena_allocate(store->arena, 1, sizeof *made);
    made->input = (input_file){arena_format(store->arena, "%s", path), "array", 0};
    TRY_AT(load(store, wanted, axes, kind, made, error), error, (location){.file = path});
    g_hash_table_insert(store->stacks, g_steal_pointer(&key), made);
    *opened = made;
    return GB_OK;
}

bool is_stack_file(const char *path) {
    const array_format *format = array_format_of(path);
    g_autoptr(GBytes) file = NULL;
    gb_error ignored;
    if (format != &npy_format || file_map(path, &file, &ignored) != GB_OK) {
        return format != NULL;
    }
    return npy_open(g_bytes_get_data(file, NULL), g_bytes_get_size(file), &(npy_array){0},
                    &ignored) != GB_OK;
}

gb_status stack_read_plane(const stack *self, uint64_t index, npy_array *plane, char **items,
                           gb_error *error) {
    *plane = self->plane;
    plane->items = *items = g_try_malloc(plane->size);
    if (!*items) {
        return fail_map_memory((int32_t)plane->width, (int32_t)plane->height, error);
    }
    g_autoptr(FILE) own = self->descriptor < 0 ? fopen(self->input.path, "rbe") : NULL;
    for (size_t done = 0; done < plane->size;) {
        ssize_t count =
            pread(own ? fileno(own) : self->descriptor, *items + done, plane->size - done,
                  (off_t)(self->offset + index * plane->size + done));
        if (count <= 0) {
            return fail_at(error, (location){.file = self->input.path},
                           "the file was cut short or removed after it was opened");
        }
        done += (size_t)count;
    }
    return GB_OK;
}

gb_status stack_read_numbers(const stack *self, uint64_t index, double **numbers, gb_error *error) {
    npy_array plane;
    g_autofree char *items = NULL;
    TRY(stack_read_plane(self, index, &plane, &items, error));
    *numbers = g_try_new(double, plane.width *plane.height);
    if (!*numbers) {
        return fail_map_memory((int32_t)plane.width, (int32_t)plane.height, error);
    }
    for (size_t line = 0; line < npy_line_count(&plane); line++) {
        npy_read_line(&plane, line, *numbers + line * (plane.by_columns ? 1 : plane.width),
                      plane.by_columns ? plane.width : 1);
    }
    return GB_OK;
}

gb_status stack_check_size(const stack *self, const gb_terrain *map, gb_error *error) {
    if (self->plane.width != (uint64_t)map->width || self->plane.height != (uint64_t)map->height) {
        return gb_fail(error, GB_BAD_INPUT, "the plane has %d x %d cells, but the map has %d x %d",
                       (int)self->plane.width, (int)self->plane.height, map->width, map->height);
    }
    return GB_OK;
}

gb_status stack_match(const stack *self, plane_range maps, uint64_t *skipped, gb_error *error) {
    *skipped = self->count == maps.whole ? 0 : maps.first;
    if (self->count != maps.whole && self->count != maps.count) {
        return fail_at(error, (location){.file = self->input.path},
                       "the array %s%sis for %" PRIu64 " maps, but there are %" PRIu64, self->array,
                       *self->array ? " " : "", self->count, maps.whole);
    }
    return GB_OK;
}
