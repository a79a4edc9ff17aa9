/* What the readers of the two forms of a published table share. */
#ifndef HARNESS_EXPERIMENT_PUBLISHED_READER_H
#define HARNESS_EXPERIMENT_PUBLISHED_READER_H

#include "experiment/claim_fields.h"
#include "experiment/published.h"

/* One table or a list of them. */
gb_status read_published(const claim_reader *reader, const yaml_node *node, gb_error *error);

/* Also adds a claim for each figure that has a tolerance. */
gb_status read_short_table(const claim_reader *reader, const yaml_node *node,
                           published_table *published, gb_error *error);

/* Both need the figure's measure, and the second its value. `tolerances` may be NULL, one for every
 * metric, or a mapping with one for each. */
gb_status read_printed(const yaml_node *node, published_figure *figure, gb_error *error);
gb_status read_figure_tolerance(const claim_reader *reader, const yaml_node *tolerances,
                                published_figure *figure, gb_error *error);

#endif
