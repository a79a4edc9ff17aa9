/* What a number measures. It decides the unit and the digits with which people are shown it. */
#ifndef HARNESS_BASE_QUANTITY_H
#define HARNESS_BASE_QUANTITY_H

typedef enum quantity {
    QUANTITY_NUMBER,   /* at least three significant digits */
    QUANTITY_LENGTH,   /* at least four, since paths differ by little */
    QUANTITY_TIME,     /* nanoseconds; shown in the unit that suits them */
    QUANTITY_BYTES,    /* likewise */
    QUANTITY_FRACTION, /* 0.05 is shown as 5% */
    QUANTITY_RATIO     /* 3 is shown as 3.00x */
} quantity;

/* A value with its 95% interval. Each is NaN where it is not known. */
typedef struct estimate {
    double value, low, high;
} estimate;

#endif
