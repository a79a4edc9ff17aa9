#include "report/data_writer.h"

#include "report/table_escape.h"

data_writer data_begin(GString *out, const GPtrArray *keys, bool is_json) {
    data_writer self = {.out = out, .keys = keys, .is_json = is_json};
    for (guint i = 0; !is_json && i < keys->len; i++) {
        data_add_text(&self, keys->pdata[i]);
    }
    g_string_append(out, is_json ? "[" : "");
    return self;
}

static int append_dumped(const char *bytes, size_t size, void *out) {
    g_string_append_len(out, bytes, (gssize)size);
    return 0;
}

static void add_json(data_writer *self, json_t *value) {
    g_autofree char *key = g_utf8_make_valid(self->keys->pdata[self->column], -1);
    self->row = self->row ? self->row : json_object();
    json_object_set_new(self->row, key, value);
    if (++self->column == self->keys->len) {
        g_string_append(self->out, self->rows++ > 0 ? ",\n  " : "\n  ");
        json_dump_callback(self->row, append_dumped, self->out, JSON_REAL_PRECISION(15));
        json_decref(g_steal_pointer(&self->row));
        self->column = 0;
    }
}

static void end_csv_cell(data_writer *self) {
    self->column = (self->column + 1) % self->keys->len;
    g_string_append_c(self->out, self->column > 0 ? ',' : '\n');
}

void data_add_text(data_writer *self, const char *text) {
    if (self->is_json) {
        add_json(self, text_json(text));
    } else {
        append_csv_text(self->out, text);
        end_csv_cell(self);
    }
}

void data_add_number(data_writer *self, double value) {
    if (value == floor(value) && fabs(value) < 1e15) {
        data_add_integer(self, (int64_t)value);
    } else if (self->is_json) {
        add_json(self, number_json(value));
    } else {
        append_csv_number(self->out, value);
        end_csv_cell(self);
    }
}

void data_add_integer(data_writer *self, int64_t value) {
    if (self->is_json) {
        add_json(self, json_integer(value));
        return;
    }
    /* Most cells are integers, and printf would take most of an export's time. */
    char digits[24] = {0};
    char *first = digits + sizeof digits - 1;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do {
        *--first = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    if (value < 0) {
        *--first = '-';
    }
    data_add_digits(self, first);
}

void data_add_digits(data_writer *self, const char *digits) {
    if (self->is_json) {
        data_add_number(self, g_ascii_strtod(digits, NULL));
    } else {
        g_string_append(self->out, digits);
        end_csv_cell(self);
    }
}

void data_end(data_writer *self) {
    g_string_append(self->out, self->is_json ? "\n]\n" : "");
}
