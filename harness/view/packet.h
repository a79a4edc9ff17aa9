/* What the page is sent: the length of a JSON text in four bytes, that text, and arrays of numbers
 * that it refers to. page/packet.js reads it. */
#ifndef HARNESS_VIEW_PACKET_H
#define HARNESS_VIEW_PACKET_H

#include "report/json_values.h"

typedef struct packet {
    json_t *root; /* an object */
    GByteArray *arrays;
} packet;

packet packet_begin(void);
void packet_clear(packet *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(packet, packet_clear)

/* It takes `value`. */
void packet_set(packet *self, const char *name, json_t *value);

/* `type` names a JavaScript array, such as Float32. The result goes into the packet's JSON. */
json_t *packet_array(packet *self, const char *type, const void *items, size_t size);

/* The same for zeroed room under `name`, which may be filled until the next array is added. */
void *packet_room(packet *self, const char *name, const char *type, size_t size);

/* The packet says `error` instead, unless that is NULL. */
GBytes *packet_finish(packet *self, const char *error);

#endif
