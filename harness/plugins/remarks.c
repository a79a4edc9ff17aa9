#include "plugins/remarks.h"

static remarks pending;

remarks *remarks_open(void) {
    return &pending;
}

remarks remarks_take(void) {
    remarks taken = pending;
    pending = (remarks){0};
    return taken;
}
