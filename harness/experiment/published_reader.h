/* The reader of `published:`. */
#ifndef HARNESS_EXPERIMENT_PUBLISHED_READER_H
#define HARNESS_EXPERIMENT_PUBLISHED_READER_H

#include "experiment/claim_fields.h"
#include "experiment/published.h"

/* One table or a list of them. */
gb_status read_published(const claim_reader *reader, const yaml_node *node, gb_error *error);

/* Rewrites a table without `columns` as one with them. */
gb_status expand_short_table(const claim_reader *reader, const yaml_node **table, gb_error *error);

#endif
