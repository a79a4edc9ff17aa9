#include "plugins/map_files.h"

#include "plugins/npy.h"

#include <fcntl.h>
#include <glib.h>
#include <math.h>
#include <unistd.h>

enum { DIRECTIONS = 8 };

static void describe_letter(const gb_grid *grid, gb_point at, void *out) {
    *(char *)out = gb_grid_passable(grid, at) ? '.' : '@';
}

static void describe_cost(const gb_grid *grid, gb_point at, void *out) {
    *(double *)out = gb_terrain_cost(grid->terrain, at.x, at.y);
}

static void describe_moves(const gb_grid *grid, gb_point at, void *out) {
    gb_cell cell = gb_grid_cell(grid, at);
    for (unsigned direction = 0; direction < DIRECTIONS; direction++) {
        bool legal = gb_grid_moves(grid, cell) & (1U << direction);
        ((double *)out)[direction] =
            legal ? gb_cost_in_steps(grid, gb_move_cost(grid, cell, direction)) : INFINITY;
    }
}

/* Each file is a header and then a record of fixed size for every cell. */
static const struct layout {
    const char *key, *name;
    const char *more_axes; /* of an array, which only a weighted grid has; NULL for the map */
    size_t cell_bytes;
    void (*describe)(const gb_grid *grid, gb_point at, void *out);
} layouts[] = {
    {"map_file", "grid.map", NULL, 1, describe_letter},
    {"costs_file", "costs.npy", "", sizeof(double), describe_cost},
    {"moves_file", "moves.npy", ", 8", DIRECTIONS * sizeof(double), describe_moves},
};

typedef struct writer {
    const gb_grid *grid;
    const struct layout *layout;
    char *path;
    int file;
    GString *header, *row;
} writer;

static void writer_clear(writer *self) {
    if (self->file >= 0) {
        close(self->file);
    }
    g_string_free(self->header, TRUE);
    g_free(self->path);
    g_string_free(self->row, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(writer, writer_clear)

static writer writer_open(const gb_grid *grid, const char *folder, const struct layout *layout) {
    writer self = {.grid = grid,
                   .layout = layout,
                   .path = g_build_filename(folder, layout->name, NULL),
                   .header = g_string_new(NULL),
                   .row = g_string_sized_new((size_t)grid->width * layout->cell_bytes + 1)};
    self.file = open(self.path, O_WRONLY | O_CREAT | O_CLOEXEC, 0644);
    if (layout->more_axes) {
        g_autofree char *shape =
            g_strdup_printf("%d, %d%s", grid->height, grid->width, layout->more_axes);
        npy_header(shape, g_string_set_size(self.header, NPY_HEADER_BYTES)->str);
    } else {
        g_string_printf(self.header, "type octile\nheight %d\nwidth %d\nmap\n", grid->height,
                        grid->width);
    }
    return self;
}

static gb_status write_at(const writer *self, const char *bytes, size_t size, size_t offset,
                          gb_error *error) {
    while (size > 0) {
        ssize_t written = TEMP_FAILURE_RETRY(pwrite(self->file, bytes, size, (off_t)offset));
        if (written <= 0) {
            return fail_errno(error, self->path, "write the map for it");
        }
        bytes += written;
        offset += (size_t)written;
        size -= (size_t)written;
    }
    return GB_OK;
}

/* The cells from `first` to `last` of a row. */
static gb_status write_span(const writer *self, int32_t y, int32_t first, int32_t last,
                            gb_error *error) {
    size_t cell_bytes = self->layout->cell_bytes;
    size_t newline = self->layout->more_axes ? 0 : 1;
    size_t size = 0;
    for (int32_t x = first; x <= last; x++, size += cell_bytes) {
        self->layout->describe(self->grid, (gb_point){x, y}, self->row->str + size);
    }
    self->row->str[size] = '\n';
    size += last == self->grid->width - 1 ? newline : 0;
    size_t row_bytes = (size_t)self->grid->width * cell_bytes + newline;
    size_t offset = self->header->len + (size_t)y * row_bytes + (size_t)first * cell_bytes;
    return write_at(self, self->row->str, size, offset, error);
}

static size_t layout_count(const gb_grid *grid) {
    return grid->uniform ? 1 : G_N_ELEMENTS(layouts);
}

gb_status map_files_write(const gb_grid *grid, const char *folder, json_t *request,
                          gb_error *error) {
    for (size_t i = 0; i < layout_count(grid); i++) {
        g_auto(writer) out = writer_open(grid, folder, &layouts[i]);
        TRY(write_at(&out, out.header->str, out.header->len, 0, error));
        for (int32_t y = 0; y < grid->height; y++) {
            TRY(write_span(&out, y, 0, grid->width - 1, error));
        }
        if (json_object_set_new(request, layouts[i].key, json_string(out.path)) != 0) {
            return gb_fail(error, GB_ENVIRONMENT, "needs a TMPDIR whose path is UTF-8");
        }
    }
    return GB_OK;
}

gb_status map_files_update(const gb_grid *grid, const char *folder, const gb_cell *cells,
                           size_t count, gb_error *error) {
    for (size_t i = 0; i < layout_count(grid); i++) {
        g_auto(writer) out = writer_open(grid, folder, &layouts[i]);
        int32_t reach = layouts[i].describe == describe_moves ? 1 : 0;
        for (size_t j = 0; j < count; j++) {
            gb_point at = gb_grid_point(grid, cells[j]);
            for (int32_t y = MAX(at.y - reach, 0); y <= MIN(at.y + reach, grid->height - 1); y++) {
                TRY(write_span(&out, y, MAX(at.x - reach, 0), MIN(at.x + reach, grid->width - 1),
                               error));
            }
        }
    }
    return GB_OK;
}
