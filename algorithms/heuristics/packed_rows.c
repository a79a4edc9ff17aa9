#include "packed_rows.h"

/* The spare bytes are room to load a word at the end of the last record. */
enum { MASK_BYTES = 8, SPARE_BYTES = 8 };

static size_t blocks_along(int32_t side) {
    return ((size_t)side + 7) / 8;
}

static size_t count_blocks(const gb_grid *grid) {
    return blocks_along(grid->width) * blocks_along(grid->height);
}

static size_t count_spans(const gb_grid *grid) {
    return (count_blocks(grid) + 63) / 64;
}

static gb_point cell_of_block(const gb_grid *grid, size_t block, size_t place) {
    size_t across = blocks_along(grid->width);
    return (gb_point){(int32_t)(block % across * 8 + place % 8),
                      (int32_t)(block / across * 8 + place / 8)};
}

static uint64_t mask_of_block(const gb_grid *grid, size_t block) {
    gb_point corner = cell_of_block(grid, block, 0);
    uint64_t mask = 0;
    for (int32_t place = 0; place < 64; place++) {
        gb_point point = {corner.x + place % 8, corner.y + place / 8};
        bool moves =
            gb_grid_contains(grid, point) && gb_grid_moves(grid, gb_grid_cell(grid, point));
        mask |= (uint64_t)moves << place;
    }
    return mask;
}

size_t gb_packed_row_bits(const gb_grid *grid, double bytes_per_cell) {
    double passable = 0;
    for (gb_cell cell = 0; cell < grid->cell_count; cell++) {
        passable += gb_grid_passable(grid, gb_grid_point(grid, cell));
    }
    size_t index_bytes = SPARE_BYTES + count_spans(grid) * sizeof(gb_packed_span);
    int64_t rows = 0;
    for (size_t block = 0; block < count_blocks(grid); block++) {
        uint64_t mask = mask_of_block(grid, block);
        rows += __builtin_popcountll(mask);
        /* A record's last byte may be partly empty. */
        index_bytes += mask ? sizeof(uint32_t) + MASK_BYTES + 1 : 0;
    }
    double left = floor(bytes_per_cell * passable) - (double)index_bytes;
    return left > 0 ? (size_t)(8 * left / fmax((double)rows, 1)) : 0;
}

static size_t bytes_of_record(const gb_packed_rows *rows, uint64_t mask) {
    size_t bits = (size_t)__builtin_popcountll(mask) * rows->length * rows->bits;
    return mask ? MASK_BYTES + (bits + 7) / 8 : 0;
}

static bool allocate(gb_packed_rows *rows, const gb_grid *grid, gb_allocator *allocator) {
    rows->blocks_across = blocks_along(grid->width);
    rows->span_count = count_spans(grid);
    rows->record_bytes = SPARE_BYTES;
    for (size_t block = 0; block < count_blocks(grid); block++) {
        uint64_t mask = mask_of_block(grid, block);
        rows->record_count += mask != 0;
        rows->record_bytes += bytes_of_record(rows, mask);
    }
    if (rows->record_bytes > UINT32_MAX) {
        return false;
    }
    rows->spans = gb_allocate(allocator, rows->span_count, sizeof *rows->spans);
    rows->starts = gb_allocate(allocator, rows->record_count, sizeof *rows->starts);
    rows->records = gb_allocate(allocator, rows->record_bytes, 1);
    return rows->spans && rows->starts && rows->records;
}

bool gb_packed_rows_fill(gb_packed_rows *rows, const gb_grid *grid, gb_allocator *allocator,
                         gb_packed_source *source, const void *context) {
    if (!allocate(rows, grid, allocator)) {
        return false;
    }
    gb_cost most = ((gb_cost)1 << rows->bits) - 1;
    size_t records = 0;
    size_t used = 0;
    for (size_t block = 0; block < count_blocks(grid); block++) {
        gb_packed_span *span = &rows->spans[block / 64];
        span->before = block % 64 ? span->before : records;
        uint64_t mask = mask_of_block(grid, block);
        if (!mask) {
            continue;
        }
        uint8_t *record = rows->records + used;
        span->blocks |= (uint64_t)1 << (block % 64);
        rows->starts[records++] = (uint32_t)used;
        used += bytes_of_record(rows, mask);
        for (size_t bit = 64; mask; mask &= mask - 1) {
            size_t own = (size_t)__builtin_ctzll(mask);
            gb_write_bits(record, own, 1, 1);
            for (size_t place = 0; place < rows->length; place++, bit += rows->bits) {
                gb_cost number = source(context, cell_of_block(grid, block, own), place);
                gb_write_bits(record, bit, rows->bits, (uint64_t)(number < most ? number : most));
            }
        }
    }
    return true;
}

bool gb_packed_rows_transfer(gb_packed_rows *rows, gb_archive *archive) {
    return gb_archive_bytes(archive, rows, offsetof(gb_packed_rows, spans)) &&
           gb_archive_array(archive, (void *)&rows->spans, rows->span_count, sizeof *rows->spans) &&
           gb_archive_array(archive, (void *)&rows->starts, rows->record_count,
                            sizeof *rows->starts) &&
           gb_archive_array(archive, (void *)&rows->records, rows->record_bytes, 1);
}

void gb_packed_rows_release(gb_packed_rows *rows, gb_allocator *allocator) {
    gb_release(allocator, rows->spans);
    gb_release(allocator, rows->starts);
    gb_release(allocator, rows->records);
}
