/* Strings of bits, kept as bytes with the lowest bit first. */
#ifndef GRIDBENCH_CORE_BITS_H
#define GRIDBENCH_CORE_BITS_H

#include <stddef.h>
#include <stdint.h>

/* Compilers make this one load, and it is right in either byte order. */
static inline uint64_t gb_load_bits(const uint8_t *at) {
    return (uint64_t)at[0] | (uint64_t)at[1] << 8U | (uint64_t)at[2] << 16U |
           (uint64_t)at[3] << 24U | (uint64_t)at[4] << 32U | (uint64_t)at[5] << 40U |
           (uint64_t)at[6] << 48U | (uint64_t)at[7] << 56U;
}

/* Replaces `count` bits, which are at most 56. It touches 8 bytes from that of the first. */
static inline void gb_write_bits(uint8_t *bits, size_t first, size_t count, uint64_t values) {
    uint8_t *at = bits + first / 8;
    uint64_t mask = (((uint64_t)1 << count) - 1) << (first % 8);
    uint64_t word = (gb_load_bits(at) & ~mask) | values << (first % 8);
    for (unsigned i = 0; i < 8; i++) {
        at[i] = (uint8_t)(word >> (8 * i));
    }
}

/* How many bits of a word are set below `place`. Portable builds would call a function for it. */
static inline size_t gb_bits_below(uint64_t word, size_t place) {
    word &= ((uint64_t)1 << place) - 1;
    word -= word >> 1U & 0x5555555555555555U;
    word = (word & 0x3333333333333333U) + (word >> 2U & 0x3333333333333333U);
    return ((word + (word >> 4U)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56U;
}

#endif
