/* Descriptions of what a registry holds, made from the descriptors alone. */
#ifndef HARNESS_REPORT_REFERENCE_H
#define HARNESS_REPORT_REFERENCE_H

#include "report/table.h"

#include <gridbench/registry.h>

/* `format` is TABLE_TEXT or TABLE_MARKDOWN. */

/* A line for each entry. */
void reference_append_overview(const gb_registry *registry, table_format format, GString *out);

/* One entry's promises and options. */
void reference_append_entry(const gb_descriptor *entry, table_format format, GString *out);

/* Every entry in full. In Markdown, this is docs/reference.md. */
void reference_append_all(const gb_registry *registry, table_format format, GString *out);

#endif
