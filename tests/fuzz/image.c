#include "problems/image.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_auto(grey_image) image = {0};
    input_file input;
    gb_error error = {0};
    if (accepted(image_read(as_file(data, size), &image, &input, &error), &error)) {
        size_t last = (size_t)image.width * (size_t)image.height - 1;
        g_assert_true(image_shade(&image, last) >= 0 && image_shade(&image, last) <= 1);
    }
    return 0;
}
