/* Text as editors save it. */
#ifndef HARNESS_BASE_TEXT_H
#define HARNESS_BASE_TEXT_H

#include "base/errors.h"

#include <glib.h>

/* The length of the byte order mark with which UTF-8 may begin; 0 if there is none. */
size_t text_mark_length(const char *text, size_t size);

/* The bytes as UTF-8 without that mark, also from UTF-16 that has one. Never NULL: what cannot be
 * converted is left as it is. */
GBytes *text_decode(GBytes *bytes);

/* A whole file, decoded, and the hash of its own bytes. No NUL follows the text. */
gb_status text_map(const char *path, GBytes **text, uint64_t *hash, gb_error *error);

#endif
