#include "view/packet.h"

#include <string.h>

enum { ALIGNMENT = 8 };

packet packet_begin(void) {
    return (packet){json_object(), g_byte_array_new()};
}

void packet_clear(packet *self) {
    json_decref(self->root);
    g_clear_pointer(&self->arrays, g_byte_array_unref);
}

void packet_set(packet *self, const char *name, json_t *value) {
    json_object_set_new(self->root, name, value);
}

json_t *packet_array(packet *self, const char *type, const void *items, size_t size) {
    size_t at = self->arrays->len;
    size_t padded = (size / ALIGNMENT + 1) * ALIGNMENT;
    g_byte_array_set_size(self->arrays, (guint)(at + padded));
    memset(self->arrays->data + at, 0, padded);
    if (items) {
        memcpy(self->arrays->data + at, items, size);
    }
    return json_pack("{ss sI sI}", "array", type, "at", (json_int_t)at, "size", (json_int_t)size);
}

void *packet_room(packet *self, const char *name, const char *type, size_t size) {
    size_t at = self->arrays->len;
    packet_set(self, name, packet_array(self, type, NULL, size));
    return self->arrays->data + at;
}

GBytes *packet_finish(packet *self, const char *error) {
    if (error) {
        json_object_clear(self->root);
        g_byte_array_set_size(self->arrays, 0);
        packet_set(self, "error", text_json(error));
    }
    g_autofree char *text = json_dumps(self->root, JSON_COMPACT);
    uint32_t length = (uint32_t)strlen(text);
    g_autoptr(GString) head = g_string_new_len((const char *)&length, sizeof length);
    g_string_append(head, text);
    while (head->len % ALIGNMENT != 0) {
        g_string_append_c(head, ' ');
    }
    g_byte_array_prepend(self->arrays, (const guint8 *)head->str, (guint)head->len);
    return g_byte_array_free_to_bytes(g_steal_pointer(&self->arrays));
}
