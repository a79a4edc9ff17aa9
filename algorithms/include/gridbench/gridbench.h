/* All of libgridbench: the one header that a plugin or an embedding program needs. */
#ifndef GRIDBENCH_GRIDBENCH_H
#define GRIDBENCH_GRIDBENCH_H

#include <gridbench/any_angle.h>
#include <gridbench/anytime.h>
#include <gridbench/frontier.h>
#include <gridbench/planner.h>
#include <gridbench/preparation.h>
#include <gridbench/registry.h>
#include <gridbench/smoothing.h>

#endif
