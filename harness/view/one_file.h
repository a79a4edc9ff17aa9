/* The report: the page with its content in one file. */
#ifndef HARNESS_VIEW_ONE_FILE_H
#define HARNESS_VIEW_ONE_FILE_H

#include "view/page.h"

typedef struct one_file {
    const GPtrArray *sources;
    size_t replays;   /* of each source's worst queries */
    measure deciding; /* which those are */
    stored_options stored;
    GString *tables, *plots, *packets;
    bool has_plots;
} one_file;

one_file one_file_begin(const GPtrArray *sources);
void one_file_clear(one_file *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(one_file, one_file_clear)

/* Adds a source's summary, failures, queries, replays and plots. If gnuplot is missing, it warns
 * and leaves the plots out; if gnuplot fails, so does this. */
gb_status one_file_add(one_file *self, guint source, const summary_options *options,
                       const summary_tables *tables, gb_error *error);

/* Refuses to replace a page that has plots with one that has none. */
gb_status one_file_save(one_file *self, const char *path, gb_error *error);

#endif
