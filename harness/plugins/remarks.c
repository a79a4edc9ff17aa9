#include "plugins/remarks.h"

static remarks pending, taken;
static bool opened;

remarks *remarks_open(void) {
    opened = true;
    return &pending;
}

const remarks *remarks_take(void) {
    static const remarks none;
    if (!opened) {
        return &none;
    }
    opened = false;
    taken = pending;
    pending = (remarks){0};
    return &taken;
}
