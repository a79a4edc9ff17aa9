/* Rows for programs, as CSV or as a JSON array with an object on each line. */
#ifndef HARNESS_REPORT_DATA_WRITER_H
#define HARNESS_REPORT_DATA_WRITER_H

#include "report/json_values.h"

typedef struct data_writer {
    GString *out;          /* the caller may empty it between rows */
    const GPtrArray *keys; /* the headings */
    bool is_json;
    size_t rows, column;
    json_t *row;
} data_writer;

data_writer data_begin(GString *out, const GPtrArray *keys, bool is_json);

/* Each adds a cell, and the last cell of a row ends it. NaN and infinity are empty, or null. */
void data_add_text(data_writer *self, const char *text);
void data_add_number(data_writer *self, double value);
void data_add_integer(data_writer *self, int64_t value);

/* A number that CSV gets as it is spelt here. */
void data_add_digits(data_writer *self, const char *digits);

void data_end(data_writer *self);

#endif
