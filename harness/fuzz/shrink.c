#include "fuzz/shrink.h"

#include <string.h>

/* An attempt in a running process is 1. */
enum { LEAST_EFFORT = 100, EFFORT_OF_A_NEW_PROCESS = 100 };

/* Each takes `count` things from a case, from the `first` on. False if that changes nothing, or
 * leaves no case. */
typedef bool reduction(fuzz_case *self, int32_t first, int32_t count);

static void remove_items(void *items, size_t size, int32_t total, int32_t first, int32_t count) {
    char *gap = (char *)items + (size_t)first * size;
    memmove(gap, gap + (size_t)count * size, (size_t)(total - first - count) * size);
}

/* Where a place is once those are removed. One of them becomes the place that follows. */
static int32_t place_after(int32_t place, int32_t first, int32_t count) {
    return place < first ? place : MAX(place - count, first);
}

static bool drop_queries(fuzz_case *self, int32_t first, int32_t count) {
    remove_items(self->queries, sizeof *self->queries, self->query_count, first, count);
    for (int32_t i = 0; self->made_of->changes == GROUND_PATCHED && i < self->change_count; i++) {
        self->changes[i].moment = place_after(self->changes[i].moment, first, count);
    }
    return (self->query_count -= count) > 0;
}

static bool drop_changes(fuzz_case *self, int32_t first, int32_t count) {
    remove_items(self->changes, sizeof *self->changes, self->change_count, first, count);
    self->change_count -= count;
    return true;
}

static bool begin_with_changes(fuzz_case *self, int32_t first, int32_t count) {
    for (const case_change *each = self->changes + first; each < self->changes + first + count;
         each++) {
        self->letters[each->at.y][each->at.x] = each->letter;
    }
    return drop_changes(self, first, count);
}

static bool hasten_changes(fuzz_case *self, int32_t first, int32_t count) {
    bool has_room = self->changes[first].moment > (first ? self->changes[first - 1].moment : 1);
    for (int32_t i = first; i < first + count; i++) {
        self->changes[i].moment--;
    }
    return has_room;
}

/* Moves all points along one axis, which is then `left` cells long. */
static bool close_gap(fuzz_case *self, bool of_rows, int32_t first, int32_t count, int32_t left) {
    gb_point *points[2 * CASE_MOST_QUERIES + CASE_MOST_CHANGES];
    size_t total = 0;
    for (int32_t i = 0; i < self->query_count; i++) {
        points[total++] = &self->queries[i].start;
        points[total++] = &self->queries[i].goal;
    }
    for (int32_t i = 0; i < self->change_count; i++) {
        points[total++] = &self->changes[i].at;
    }
    for (size_t i = 0; i < total; i++) {
        int32_t *place = of_rows ? &points[i]->y : &points[i]->x;
        *place = MIN(place_after(*place, first, count), left - 1);
    }
    return left > 0;
}

static bool drop_rows(fuzz_case *self, int32_t first, int32_t count) {
    remove_items(self->letters, sizeof *self->letters, self->height, first, count);
    return close_gap(self, true, first, count, self->height -= count);
}

static bool drop_columns(fuzz_case *self, int32_t first, int32_t count) {
    for (int32_t y = 0; y < self->height; y++) {
        remove_items(self->letters[y], 1, self->width, first, count);
    }
    return close_gap(self, false, first, count, self->width -= count);
}

static bool clear_cells(fuzz_case *self, int32_t first, int32_t count) {
    bool changed = false;
    for (int32_t cell = first; cell < first + count; cell++) {
        uint8_t *letter = &self->letters[cell / self->width][cell % self->width];
        changed |= *letter != self->made_of->letters[0].letter;
        *letter = self->made_of->letters[0].letter;
    }
    return changed;
}

static int32_t things(const fuzz_case *self, reduction *reduce) {
    return reduce == drop_queries   ? self->query_count
           : reduce == drop_rows    ? self->height
           : reduce == drop_columns ? self->width
           : reduce == clear_cells  ? self->width * self->height
                                    : self->change_count;
}

typedef struct shrinking {
    examiner *judge;
    examiner_care care;
    faulty_case *found;
    int64_t effort;
    size_t successes;
} shrinking;

static gb_status attempt(shrinking *self, reduction *reduce, int32_t first, int32_t count,
                         gb_error *error) {
    fuzz_case smaller = self->found->asked;
    examination result = {.wanted = FAULT_BIT(self->found->seen.kind)};
    if (!reduce(&smaller, first, count)) {
        return GB_OK;
    }
    TRY(examine(self->judge, &smaller, self->care, &result, error));
    bool was_slow = self->care != EXAMINE_QUICKLY || result.starts_program ||
                    (result.faults & (FAULT_BIT(FAULT_CRASH) | FAULT_BIT(FAULT_HANG)));
    self->effort += was_slow ? EFFORT_OF_A_NEW_PROCESS : 1;
    if (result.first.kind) {
        *self->found = (faulty_case){smaller, result.first};
        self->successes++;
    }
    return GB_OK;
}

/* Runs of ever fewer things, each time from the last to the first. */
static gb_status reduce_by(shrinking *self, reduction *reduce, gb_error *error) {
    for (int32_t count = things(&self->found->asked, reduce); count > 0; count /= 2) {
        for (int32_t end = things(&self->found->asked, reduce); end > 0; end -= count) {
            TRY(attempt(self, reduce, MAX(end - count, 0), MIN(count, end), error));
        }
    }
    return GB_OK;
}

gb_status shrink(examiner *judge, examiner_care care, faulty_case *found, int64_t *effort,
                 gb_error *error) {
    static reduction *const reductions[] = {drop_queries,  drop_changes, begin_with_changes,
                                            drop_rows,     drop_columns, clear_cells,
                                            hasten_changes};
    shrinking self = {judge, care, found, 0, 0};
    do {
        self.successes = 0;
        for (size_t i = 0; i < G_N_ELEMENTS(reductions); i++) {
            TRY(reduce_by(&self, reductions[i], error));
        }
    } while (self.successes > 0);
    *effort += MAX(self.effort, LEAST_EFFORT);
    return GB_OK;
}

/* Cells count most, then queries and changes, then obstacles and weights. */
static int64_t size_of(const fuzz_case *self) {
    int64_t cells = (int64_t)self->width * self->height;
    int64_t size = ((cells << 8) + self->query_count + self->change_count) << 16;
    for (int32_t cell = 0; cell < cells; cell++) {
        size += self->letters[cell / self->width][cell % self->width] !=
                self->made_of->letters[0].letter;
    }
    return size;
}

bool case_is_smaller(const fuzz_case *one, const fuzz_case *other) {
    return size_of(one) < size_of(other);
}
