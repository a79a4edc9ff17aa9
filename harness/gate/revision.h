/* The commits of a git repository, each checked out, built and measured in a folder of its own. */
#ifndef HARNESS_GATE_REVISION_H
#define HARNESS_GATE_REVISION_H

#include "gate/race.h"

/* What the user asks of `history`, for a range or for a pair. */
typedef struct revision_request {
    const char *experiment_path; /* in the working tree */
    const char *old, *new;       /* as git reads them */
    const char *build;           /* a shell command, or NULL */
    const char *plugin;          /* what a race swaps, from the top; NULL for the whole checkout */
    const char *baseline;        /* for a pair: what has been accepted, from the top; or NULL */
    const char *folder;
    const char *const *overrides; /* see thresholds_read */
    int64_t budget_ns;            /* of one race */
    bool instructions, bisect, strict;
    gate_format format;
} revision_request;

typedef struct repository {
    const revision_request *request;
    char *top;
    char *experiment;  /* from the top */
    char *old, *new;   /* whole hashes */
    bool is_gridbench; /* each commit then builds the program that measures it */
    int lock;          /* on the folder; -1 before it is claimed */
} repository;

/* Clear it even after a failure. */
gb_status repository_open(const revision_request *request, repository *self, gb_error *error);
void repository_clear(repository *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(repository, repository_clear)

/* Creates and locks the request's folder. Refuses one that holds files but none named `mark`, so
 * that only a folder which was made for this purpose is ever emptied. */
gb_status repository_claim_folder(repository *self, const char *mark, gb_error *error);

/* Removes all of it but the mark. */
void repository_empty_folder(const repository *self, const char *mark);

typedef struct revision {
    char *commit, *name; /* the whole hash, and the short one */
    char *subject;
    char *checkout, *output, *log; /* paths */
    bool is_built;                 /* by this process */
    GString *borrowed;             /* see checkout_borrow */
    results *file;                 /* once it has been measured */
    char *failure;                 /* why it could not be measured, or NULL */
} revision;

/* Its files are `stem`, STEM.h5 and STEM.log in the request's folder. */
revision *revision_create(const repository *source, const char *commit, const char *subject,
                          const char *stem);
void revision_destroy(revision *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(revision, revision_destroy)

/* A fault of the commit itself is no error: it sets `failure`, and the log has the details. What
 * the folder holds from an earlier call is not measured again. */
gb_status revision_build(const repository *source, revision *self, gb_error *error);
gb_status revision_measure(const repository *source, revision *self, gb_error *error);

void revision_remove_checkout(revision *self);

/* Lets the next call try a skipped commit again. */
void revision_forget_failure(const revision *self);

/* Both are built. They race on the old one's experiment, each in its own checkout. */
gb_status revisions_race(const repository *source, const revision *old, const revision *new,
                         gate_outcome **outcome, gb_error *error);

#endif
