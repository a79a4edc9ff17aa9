/* The one HTML page. It holds its own scripts and styles, and loads nothing from elsewhere. */
#ifndef HARNESS_VIEW_PAGE_H
#define HARNESS_VIEW_PAGE_H

#include "view/content.h"

/* What only a report has, as HTML. */
typedef struct page_parts {
    const char *tables; /* for a reader without scripts */
    const char *plots;
    const char *packets;
} page_parts;

/* A zeroed `parts` gives the page that asks a server. */
void page_write(const GPtrArray *sources, page_parts parts, GString *out);

void page_provenance(const catalog *contents, GString *out);

#endif
