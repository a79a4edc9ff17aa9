#include "board.h"

#include <string.h>

bool gb_board_create(gb_board *board, const gb_grid *grid, bool transposed,
                     gb_allocator *allocator) {
    size_t width = (size_t)(transposed ? grid->height : grid->width);
    size_t height = (size_t)(transposed ? grid->width : grid->height);
    board->stride = (width + 1) / 64 + 1;
    board->words = gb_allocate(allocator, board->stride * (height + 2), sizeof *board->words);
    if (!board->words) {
        return false;
    }
    memset(board->words, 0xFF, board->stride * (height + 2) * sizeof *board->words);
    for (int32_t y = 0; y < grid->height; y++) {
        for (int32_t x = 0; x < grid->width; x++) {
            size_t row = (size_t)(transposed ? x : y) + 1;
            size_t bit = (size_t)(transposed ? y : x) + 1;
            board->words[row * board->stride + bit / 64] ^=
                (uint64_t)gb_grid_passable(grid, (gb_point){x, y}) << bit % 64;
        }
    }
    return true;
}
