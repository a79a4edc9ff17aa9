/* A row of narrow numbers for each cell that has a move, for tables under `bytes_per_cell`.
 *
 * The map is cut into blocks of 8 x 8 cells, and a bit says which of them have a record. That is a
 * mask of the block's cells that have rows, and then those rows, bit by bit. On game maps this
 * index takes a third of a byte for each passable cell, where an array by cell would take more than
 * the rows themselves. */
#ifndef GRIDBENCH_HEURISTICS_PACKED_ROWS_H
#define GRIDBENCH_HEURISTICS_PACKED_ROWS_H

#include "../core/bits.h"

#include <gridbench/preparation.h>

enum { GB_PACKED_MOST_BITS = 32 };

/* 64 blocks in a row: a bit for each that has a record, and the records of all earlier ones. */
typedef struct gb_packed_span {
    uint64_t blocks, before;
} gb_packed_span;

typedef struct gb_packed_rows {
    size_t length, bits; /* the numbers in a row, and the bits of each */
    size_t blocks_across, span_count, record_count, record_bytes;
    gb_packed_span *spans;
    uint32_t *starts; /* of each record */
    uint8_t *records;
} gb_packed_rows;

/* The bits of a row, if all together may take this much for each passable cell. */
size_t gb_packed_row_bits(const gb_grid *grid, double bytes_per_cell);

/* The number at `place` in a cell's row, which must not be negative. One too large is cut off. */
typedef gb_cost gb_packed_source(const void *context, gb_point point, size_t place);

/* Set `length` and `bits` first. False when memory is short; release the rows either way. */
bool gb_packed_rows_fill(gb_packed_rows *rows, const gb_grid *grid, gb_allocator *allocator,
                         gb_packed_source *source, const void *context);
bool gb_packed_rows_transfer(gb_packed_rows *rows, gb_archive *archive);
void gb_packed_rows_release(gb_packed_rows *rows, gb_allocator *allocator);

/* Reads one row from its start. That of a cell without one is all zeros. */
typedef struct gb_packed_reader {
    const uint8_t *record;
    size_t bit, step;
    uint64_t mask;
} gb_packed_reader;

static inline gb_packed_reader gb_packed_row(const gb_packed_rows *rows, gb_point point) {
    size_t x = (size_t)point.x;
    size_t y = (size_t)point.y;
    size_t block = y / 8 * rows->blocks_across + x / 8;
    gb_packed_span span = rows->spans[block / 64];
    if (!(span.blocks >> (block % 64) & 1U)) {
        return (gb_packed_reader){.record = rows->records};
    }
    const uint8_t *record =
        rows->records + rows->starts[span.before + gb_bits_below(span.blocks, block % 64)];
    uint64_t cells = gb_load_bits(record);
    size_t own = y % 8 * 8 + x % 8;
    if (!(cells >> own & 1U)) {
        return (gb_packed_reader){.record = record};
    }
    size_t before = gb_bits_below(cells, own);
    return (gb_packed_reader){record, 64 + before * rows->length * rows->bits, rows->bits,
                              ((uint64_t)1 << rows->bits) - 1};
}

static inline gb_cost gb_packed_next(gb_packed_reader *reader) {
    uint64_t word = gb_load_bits(reader->record + reader->bit / 8) >> (reader->bit % 8);
    reader->bit += reader->step;
    return (gb_cost)(word & reader->mask);
}

#endif
