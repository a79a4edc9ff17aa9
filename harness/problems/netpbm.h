/* A Netpbm file has no checksum and no end mark, so a decoder takes a wrong header, or a file that
 * an editor has saved, for a shifted picture. This holds the file to its header first. */
#ifndef HARNESS_PROBLEMS_NETPBM_H
#define HARNESS_PROBLEMS_NETPBM_H

#include "problems/input.h"

bool netpbm_has_signature(const char *bytes, size_t size);

/* Refuses a file with fewer or more pixels than its header gives. Takes out a byte order mark and
 * the CR at the header's end. `*white` gets the header's maximum, where it has one. */
gb_status netpbm_check(GString *file, location where, uint32_t *white, gb_error *error);

#endif
