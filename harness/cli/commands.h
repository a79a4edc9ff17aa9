/* The commands. `argv[0]` is the command's name. One that returns GB_FINDING has already said what
 * it found, and may leave `error` empty. */
#ifndef HARNESS_CLI_COMMANDS_H
#define HARNESS_CLI_COMMANDS_H

#include <gridbench/base.h>

gb_status command_run(int argc, const char **argv, gb_error *error);
gb_status command_solve(int argc, const char **argv, gb_error *error);
gb_status command_list(int argc, const char **argv, gb_error *error);
gb_status command_table(int argc, const char **argv, gb_error *error);
gb_status command_export(int argc, const char **argv, gb_error *error);
gb_status command_plot(int argc, const char **argv, gb_error *error);
gb_status command_view(int argc, const char **argv, gb_error *error);
gb_status command_report(int argc, const char **argv, gb_error *error);
gb_status command_new(int argc, const char **argv, gb_error *error);
gb_status command_audit(int argc, const char **argv, gb_error *error);
gb_status command_fuzz(int argc, const char **argv, gb_error *error);
gb_status command_compare(int argc, const char **argv, gb_error *error);
gb_status command_accept(int argc, const char **argv, gb_error *error);
gb_status command_race(int argc, const char **argv, gb_error *error);
gb_status command_history(int argc, const char **argv, gb_error *error);
gb_status command_generate(int argc, const char **argv, gb_error *error);
gb_status command_merge(int argc, const char **argv, gb_error *error);

#endif
