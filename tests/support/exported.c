#include "support/exported.h"

const char *exported(const char *arguments, const char *columns) {
    return shell_ok(
        "gridbench export %s | awk -F, -v names=%s '"
        "NR == 1 { count = split(names, name); for (i = 1; i <= NF; i++) at[$i] = i }"
        "{ for (i = 1; i <= count; i++) { if (!(name[i] in at)) exit 1;"
        "  if (NR > 1) printf \"%%s%%s\", $at[name[i]], (i < count ? \",\" : \"\\n\") } }'",
        arguments, columns);
}

const char *exported_without_times(const char *arguments) {
    return shell_ok(
        "gridbench export %s | awk -F, -v OFS=, '"
        "NR == 1 { for (i = 1; i <= NF; i++) if ($i ~ /_ns$|disturbed$|^process_bytes$/) times[i] }"
        "NR > 1 { for (i in times) $i = \"\" } { print }'",
        arguments);
}
