/* What `race` and a racer say to each other. The old racer may be an earlier release, so
 * a version, once released, never changes.
 *
 * The racer is started as `PROGRAM race --serve VERSION [--plugin FILE] -- EXPERIMENT`, where
 * VERSION is the highest that the caller speaks. Lines of text then pass over descriptor 3. The
 * racer greets with "gridbench-race V", the version that it will speak, at most VERSION.
 *
 * Each request gets one line, "ok ..." or "error STATUS LOCATION<tab>MESSAGE".
 * Problems, algorithms and queries are numbered from 0 in the order of the experiment.
 *
 *     open LIMIT_NS   ok PROBLEMS ALGORITHMS   reads the experiment, and lowers its time limit
 *     label A         ok LABEL
 *     load P          ok QUERIES HASH NAME     the hash covers the map and the queries' ends
 *     prepare A       ok                       for the loaded problem
 *     total Q...      ok NS:ANSWER...          NS includes a heuristic's work for the goal, and
 *                                              ANSWER is a status, or the check that it failed
 *
 * That is version 2. Version 3 tells what a report needs to name a query:
 *
 *     variant         ok VARIANT               of the loaded problem; it may be empty
 *     total Q...      ok NS:ANSWER:INDEX:LENGTH...   the query's index in its source, and the
 *                                                    length of the path in cells, or nan
 */
#ifndef HARNESS_GATE_PROTOCOL_H
#define HARNESS_GATE_PROTOCOL_H

#include "base/errors.h"

enum { RACE_PROTOCOL = 3, RACE_OLDEST_PROTOCOL = 2, RACE_DESCRIPTOR = 3 };
#define RACE_GREETING "gridbench-race "

/* Is a racer until the caller hangs up. `plugin`, if not NULL, stands in for those of the
 * experiment's plugins that declare one of its names. If it is a folder, it stands in for
 * the experiment's own. */
gb_status race_serve(int version, const char *experiment_path, const char *plugin, gb_error *error);

#endif
