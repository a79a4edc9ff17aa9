#include "plugins/map_files.h"

#include "base/files.h"
#include "plugins/npy.h"

#include <fcntl.h>
#include <glib.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum { DIRECTIONS = 8, BUFFER_BYTES = 1 << 16 };

double map_cell_cost(const gb_grid *grid, gb_point at) {
    double terrain_cost = gb_terrain_cost(grid->terrain, at.x, at.y);
    gb_cell cell = gb_grid_cell(grid, at);
    bool has_rate = grid->uniform || (grid->priced_by_cell && gb_grid_moves(grid, cell));
    if (terrain_cost == 0 || !has_rate) {
        return terrain_cost;
    }
    double rate =
        grid->uniform ? grid->cheapest_straight : grid->rates[cell] / (double)grid->quanta;
    /* The user's own number, where the grid has only rounded it. */
    return fabs(rate - terrain_cost) <= 1e-6 ? terrain_cost : rate;
}

uint64_t map_fingerprint(const gb_grid *grid) {
    uint64_t parts[] = {hash_bytes(grid->terrain->letters, grid->cell_count),
                        hash_bytes(grid->terrain->costs, sizeof grid->terrain->costs),
                        hash_bytes(grid->moves, grid->cell_count),
                        hash_bytes(grid->cheapest, sizeof grid->cheapest)};
    return hash_bytes(parts, sizeof parts);
}

/* Each fills in the records of `count` cells of a row, from `at` on. */
typedef void row_describer(const gb_grid *grid, gb_point at, int32_t count, char *out);

static void describe_passable(const gb_grid *grid, gb_point at, int32_t count, char *out) {
    const uint8_t *letters = grid->terrain->letters + gb_grid_cell(grid, at);
    const double *costs = grid->terrain->costs;
    for (int32_t i = 0; i < count; i++) {
        out[i] = (char)(costs[letters[i]] > 0);
    }
}

static void describe_letters(const gb_grid *grid, gb_point at, int32_t count, char *out) {
    describe_passable(grid, at, count, out);
    for (int32_t i = 0; i < count; i++) {
        out[i] = out[i] ? '.' : '@';
    }
}

static void describe_costs(const gb_grid *grid, gb_point at, int32_t count, char *out) {
    for (int32_t end = at.x + count; at.x < end; at.x++) {
        double cost = map_cell_cost(grid, at);
        out = mempcpy(out, &cost, sizeof cost);
    }
}

static void describe_moves(const gb_grid *grid, gb_point at, int32_t count, char *out) {
    for (gb_cell cell = gb_grid_cell(grid, at); count-- > 0; cell++) {
        for (unsigned direction = 0; direction < DIRECTIONS; direction++) {
            bool legal = gb_grid_moves(grid, cell) & (1U << direction);
            double cost =
                legal ? gb_cost_in_steps(grid, gb_move_cost(grid, cell, direction)) : INFINITY;
            out = mempcpy(out, &cost, sizeof cost);
        }
    }
}

/* Each file is a header and then a record of fixed size for every cell. */
typedef struct layout {
    const char *key, *name;
    const char *type, *more_axes; /* of an array; NULL for the map, whose rows are lines */
    size_t cell_bytes;
    row_describer *describe;
} layout;

static const layout as_text = {"map_file", "grid.map", NULL, NULL, 1, describe_letters};
static const layout as_flags = {"passable_file", "passable.npy", "b1", "", 1, describe_passable};
static const layout as_costs = {"costs_file", "costs.npy",    "f8",
                                "",           sizeof(double), describe_costs};
static const layout as_moves = {
    "moves_file", "moves.npy", "f8", ", 8", DIRECTIONS * sizeof(double), describe_moves};

size_t map_files_bytes(const gb_grid *grid) {
    return grid->cell_count *
           (as_flags.cell_bytes + (grid->uniform ? 0 : as_costs.cell_bytes + as_moves.cell_bytes));
}

typedef struct writer {
    const layout *form;
    char *path;
    int file;
    GString *pending;
    size_t offset; /* where that belongs */
} writer;

static void writer_clear(writer *self) {
    if (self->file >= 0) {
        close(self->file);
    }
    g_string_free(self->pending, TRUE);
    g_free(self->path);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(writer, writer_clear)

/* The header is pending. `planes` is 0 for a grid by itself. The last map's file is written over,
 * since ext4 sends a file that was emptied and written again straight to the disk. */
static writer writer_open(const gb_grid *grid, size_t planes, const char *folder,
                          const layout *form) {
    writer self = {.form = form,
                   .path = g_build_filename(folder, form->name, NULL),
                   .pending = g_string_new(NULL)};
    self.file = open(self.path, O_WRONLY | O_CREAT | O_CLOEXEC, 0644);
    if (form->type) {
        g_autofree char *first_axis = planes ? g_strdup_printf("%zu, ", planes) : g_strdup("");
        g_autofree char *shape =
            g_strdup_printf("%s%d, %d%s", first_axis, grid->height, grid->width, form->more_axes);
        npy_header(form->type, shape, g_string_set_size(self.pending, NPY_HEADER_BYTES)->str);
    } else {
        g_string_printf(self.pending, "type octile\nheight %d\nwidth %d\nmap\n", grid->height,
                        grid->width);
    }
    return self;
}

static gb_status flush(writer *self, gb_error *error) {
    for (size_t done = 0; done < self->pending->len;) {
        ssize_t written = TEMP_FAILURE_RETRY(pwrite(
            self->file, self->pending->str + done, self->pending->len - done, (off_t)self->offset));
        if (written <= 0) {
            return fail_errno(error, self->path, "write the map for it");
        }
        done += (size_t)written;
        self->offset += (size_t)written;
    }
    g_string_truncate(self->pending, 0);
    return GB_OK;
}

static void add_cells(writer *self, const gb_grid *grid, gb_point at, int32_t count) {
    size_t before = self->pending->len;
    g_string_set_size(self->pending, before + (size_t)count * self->form->cell_bytes);
    self->form->describe(grid, at, count, self->pending->str + before);
}

static gb_status write_file(const layout *form, const gb_grid *const *grids, size_t planes,
                            const char *folder, json_t *request, gb_error *error) {
    g_auto(writer) out = writer_open(grids[0], planes, folder, form);
    for (size_t i = 0; i < MAX(planes, 1); i++) {
        for (int32_t y = 0; y < grids[i]->height; y++) {
            add_cells(&out, grids[i], (gb_point){0, y}, grids[i]->width);
            if (!form->type) {
                g_string_append_c(out.pending, '\n');
            }
            TRY(out.pending->len >= BUFFER_BYTES ? flush(&out, error) : GB_OK);
        }
    }
    TRY(flush(&out, error));
    json_object_set_new(request, form->key, json_string(out.path));
    return ftruncate(out.file, (off_t)out.offset) == 0
               ? GB_OK
               : fail_errno(error, out.path, "write the map for it");
}

static gb_status write_files(const gb_grid *const *grids, size_t planes, const char *folder,
                             json_t *request, gb_error *error) {
    TRY(write_file(planes ? &as_flags : &as_text, grids, planes, folder, request, error));
    if (grids[0]->uniform) {
        return GB_OK;
    }
    TRY(write_file(&as_costs, grids, planes, folder, request, error));
    return write_file(&as_moves, grids, planes, folder, request, error);
}

gb_status map_files_write(const gb_grid *grid, const char *folder, json_t *request,
                          gb_error *error) {
    return write_files(&grid, 0, folder, request, error);
}

gb_status map_files_write_stack(const gb_grid *const *grids, size_t count, const char *folder,
                                json_t *request, gb_error *error) {
    return write_files(grids, count, folder, request, error);
}

/* `reach` is how far from a cell its change can show. */
static gb_status update_file(const layout *form, int32_t reach, const gb_grid *grid,
                             const char *folder, const gb_cell *cells, size_t count,
                             gb_error *error) {
    g_auto(writer) out = writer_open(grid, 0, folder, form);
    size_t header_bytes = out.pending->len;
    size_t row_bytes = (size_t)grid->width * form->cell_bytes + (form->type ? 0 : 1);
    g_string_truncate(out.pending, 0);
    for (size_t i = 0; i < count; i++) {
        gb_point at = gb_grid_point(grid, cells[i]);
        int32_t first = MAX(at.x - reach, 0);
        int32_t last = MIN(at.x + reach, grid->width - 1);
        for (int32_t y = MAX(at.y - reach, 0); y <= MIN(at.y + reach, grid->height - 1); y++) {
            out.offset = header_bytes + (size_t)y * row_bytes + (size_t)first * form->cell_bytes;
            add_cells(&out, grid, (gb_point){first, y}, last - first + 1);
            TRY(flush(&out, error));
        }
    }
    return GB_OK;
}

gb_status map_files_update(const gb_grid *grid, const char *folder, const gb_cell *cells,
                           size_t count, gb_error *error) {
    TRY(update_file(&as_text, 0, grid, folder, cells, count, error));
    if (grid->uniform) {
        return GB_OK;
    }
    TRY(update_file(&as_costs, 0, grid, folder, cells, count, error));
    return update_file(&as_moves, 1, grid, folder, cells, count, error);
}
