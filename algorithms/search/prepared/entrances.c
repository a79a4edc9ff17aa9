#include "entrances.h"

#include "runs.h"
#include "subgoal_graph.h"

#include <string.h>

/* A row gets so many words of lists and so many scanned cells, for each of its cells. */
enum { WORDS_PER_CELL = 32, SCANS_PER_CELL = 1 << 15, ROWS_AT_ONCE = 32 };

bool gb_entrances_create(gb_entrances *self, const gb_grid *grid, gb_allocator *allocator,
                         const uint32_t *ranks) {
    self->ranks = ranks;
    return gb_jump_board_create(&self->board, grid, allocator);
}

void gb_entrances_destroy(gb_entrances *self) {
    gb_release(self->board.allocator, self->firsts);
    gb_release(self->board.allocator, self->lists);
    gb_jump_board_destroy(&self->board);
}

/* A subgoal, by the moves that lead to it from the start of a sweep. */
typedef struct sighting {
    gb_cell cell;
    int32_t diagonal_moves, straight_moves;
} sighting;

static inline bool is_beside(const gb_grid *grid, sighting seen, unsigned diagonal) {
    return gb_corners(gb_grid_moves(grid, seen.cell)) & gb_corners_beside(diagonal);
}

/* Whether a shortest way to `later` leads through `earlier`, on the same side of the same sweep. */
static inline bool lies_behind(const gb_grid *grid, sighting later, sighting earlier,
                               unsigned diagonal) {
    return later.straight_moves >= earlier.straight_moves &&
           gb_can_walk(grid, earlier.cell, diagonal, later.diagonal_moves - earlier.diagonal_moves);
}

/* A jump point whose corner does not lie beside the diagonal is at the far end of a wall that the
 * scan ran along. The subgoal at the near end takes its place. */
static inline sighting near_end(const gb_jump_board *board, gb_jump jump, sighting seen,
                                unsigned diagonal) {
    unsigned back = gb_direction_reverse(gb_jump_arrival(jump));
    size_t bit = gb_jump_bit(board, gb_jump_point(jump), back);
    while (!is_beside(board->grid, seen, diagonal)) {
        uint32_t moves = gb_jump_scan(board->stops, board->turns, bit).distance;
        bit += moves;
        seen.cell += moves * (gb_cell)board->grid->offset[back];
        seen.straight_moves -= (int32_t)moves;
    }
    return seen;
}

static void make_list(const gb_jump_board *board, const uint32_t *ranks, gb_point from,
                      uint32_t *list, int64_t *scanned) {
    uint32_t count = 0;
    for (unsigned diagonal = GB_NORTH_EAST; diagonal <= GB_NORTH_WEST; diagonal++) {
        size_t found = gb_jump_sweep(board, from, diagonal, scanned);
        sighting last[2] = {{0, 0, INT32_MAX}, {0, 0, INT32_MAX}};
        for (size_t i = 0; i < found; i++) {
            gb_jump jump = board->found[i];
            int32_t dx = abs(jump.x - from.x);
            int32_t dy = abs(jump.y - from.y);
            sighting seen = {gb_jump_key(jump), dx < dy ? dx : dy, abs(dx - dy)};
            bool on_the_right = gb_jump_arrival(jump) == gb_right_of(diagonal);
            if (seen.diagonal_moves == 0) {
                last[on_the_right] =
                    is_beside(board->grid, seen, diagonal) ? seen : last[on_the_right];
                if (!on_the_right) { /* the next sweep has this one's right on its left */
                    list[++count] = ranks[seen.cell];
                }
            } else if (!lies_behind(board->grid, seen, last[on_the_right], diagonal)) {
                last[on_the_right] = near_end(board, jump, seen, diagonal);
                list[++count] = ranks[last[on_the_right].cell];
            }
        }
    }
    list[0] = count;
}

const uint32_t *gb_entrances_of(const gb_entrances *self, gb_point from, uint32_t *room,
                                int64_t *scanned) {
    uint32_t first = self->firsts ? self->firsts[gb_grid_cell(self->board.grid, from)] : 0;
    if (first) {
        return self->lists + first;
    }
    make_list(&self->board, self->ranks, from, room, scanned);
    return room;
}

/* Some rows get their lists as drafts, whose first word is their length. */
typedef struct tabulation {
    gb_entrances *entrances;
    int32_t first_row;
    uint32_t *drafts;
    size_t draft_room;
    gb_jump *found; /* a sweep's, for each worker */
    size_t found_room;
    size_t list_room;
} tabulation;

static void draft_row(void *user, size_t index, unsigned worker) {
    const tabulation *self = user;
    gb_jump_board board = self->entrances->board;
    const gb_grid *grid = board.grid;
    board.found = self->found + worker * self->found_room;
    uint32_t *draft = self->drafts + index * self->draft_room;
    uint32_t used = 1;
    uint32_t last = 0;
    int64_t scanned = 0;
    for (gb_point at = {0, self->first_row + (int32_t)index};
         at.x < grid->width && used <= (uint32_t)grid->width * WORDS_PER_CELL &&
         scanned < (int64_t)grid->width * SCANS_PER_CELL;
         at.x++) {
        if (gb_grid_moves(grid, gb_grid_cell(grid, at))) {
            uint32_t *list = draft + used;
            make_list(&board, self->entrances->ranks, at, list, &scanned);
            if (!last || draft[last] != *list ||
                memcmp(draft + last + 1, list + 1, *list * sizeof *list) != 0) {
                last = used;
                used += 1 + *list;
            }
            self->entrances->firsts[gb_grid_cell(grid, at)] = last;
        }
    }
    draft[0] = used - 1;
}

static bool resize_lists(tabulation *self, size_t room) {
    gb_entrances *table = self->entrances;
    uint32_t *lists = gb_resize(table->board.allocator, table->lists, room, sizeof *lists);
    table->lists = lists ? lists : table->lists;
    self->list_room = room;
    return lists != NULL;
}

/* A row that does not fit is left out. */
static bool keep_row(tabulation *self, size_t index, size_t most_words) {
    gb_entrances *table = self->entrances;
    size_t width = (size_t)table->board.grid->width;
    uint32_t *firsts = table->firsts + ((size_t)self->first_row + index) * width;
    const uint32_t *draft = self->drafts + index * self->draft_room;
    size_t words = table->list_words + draft[0];
    if (words > most_words) {
        memset(firsts, 0, width * sizeof *firsts);
        return true;
    }
    if (words > self->list_room && !resize_lists(self, words + words / 2)) {
        return false;
    }
    memcpy(table->lists + table->list_words, draft + 1, draft[0] * sizeof *draft);
    for (size_t x = 0; x < width; x++) {
        firsts[x] += firsts[x] ? (uint32_t)table->list_words - 1 : 0;
    }
    table->list_words = words;
    return true;
}

static bool fill_table(tabulation *self, size_t most_words, const gb_setup *setup) {
    int32_t height = setup->grid->height;
    for (; self->first_row < height; self->first_row += ROWS_AT_ONCE) {
        gb_report_progress(setup, "entrances", (uint64_t)self->first_row, (uint64_t)height);
        int32_t left = height - self->first_row;
        size_t rows = (size_t)(left < ROWS_AT_ONCE ? left : ROWS_AT_ONCE);
        gb_run_tasks(setup, rows, draft_row, self);
        for (size_t index = 0; index < rows; index++) {
            if (!keep_row(self, index, most_words)) {
                return false;
            }
        }
    }
    return resize_lists(self, self->entrances->list_words);
}

void gb_entrances_tabulate(gb_entrances *self, size_t *bytes, const gb_setup *setup) {
    const gb_grid *grid = setup->grid;
    size_t words = *bytes / sizeof(uint32_t);
    if (words <= grid->cell_count) {
        return;
    }
    size_t most_words = words - grid->cell_count;
    size_t rows = (size_t)(grid->height < ROWS_AT_ONCE ? grid->height : ROWS_AT_ONCE);
    tabulation work = {self, .found_room = gb_most_entrance_words(grid)};
    work.draft_room = (size_t)grid->width * WORDS_PER_CELL + gb_most_entrance_words(grid);
    work.drafts = gb_allocate(setup->allocator, rows * work.draft_room, sizeof *work.drafts);
    work.found =
        gb_allocate(setup->allocator, gb_worker_count(setup) * work.found_room, sizeof(gb_jump));
    self->firsts = gb_allocate(setup->allocator, grid->cell_count, sizeof *self->firsts);
    self->list_words = 1;
    bool fits = work.drafts && work.found && self->firsts && resize_lists(&work, 1) &&
                fill_table(&work, most_words < UINT32_MAX ? most_words : UINT32_MAX, setup);
    gb_release(setup->allocator, work.drafts);
    gb_release(setup->allocator, work.found);
    if (fits) {
        *bytes -= (grid->cell_count + self->list_words) * sizeof(uint32_t);
    } else {
        gb_release(setup->allocator, self->firsts);
        gb_release(setup->allocator, self->lists);
        self->firsts = self->lists = NULL;
        self->list_words = 0;
    }
}

bool gb_entrances_transfer(gb_entrances *self, gb_archive *archive) {
    return gb_archive_bytes(archive, &self->list_words, sizeof self->list_words) &&
           (self->list_words == 0 ||
            (gb_archive_array(archive, &self->firsts, self->board.grid->cell_count,
                              sizeof *self->firsts) &&
             gb_archive_array(archive, &self->lists, self->list_words, sizeof *self->lists)));
}
