# Axes with as many round ticks as there is room for. These functions return commands, for `eval`.
# They are built from numbers and column names alone, never from a label.
#
# Setting: scale, which is "auto", "linear" or "log".

if (!exists("scale")) { scale = "auto" }
log_span = 30  # "auto" is "log" for values that span more than this factor

# Widens low..high and smallest, the least positive value, to hold a column of panel p's family.
forget = "low = 1e300; high = -1e300; smallest = 1e300; whole = 1; "
widen(v) = v != v ? 0 : (low = least(low, v), high = most(high, v), whole = whole && v == floor(v), \
                         smallest = v > 0 ? least(smallest, v) : smallest, 0)
in_family(name) = family(column(panel_column)) == family(p) ? column(name) : NaN
measure(name) = sprintf("stats [*:*][*:*] data using (widen(in_family('%s'))) nooutput; ", name)
settle = "low = low > high ? 0 : low; high = most(low, high); " . \
         "is_log = high >= smallest && low >= 0 && (scale eq 'log' || scale eq 'auto' && high > log_span * smallest); "

# After `settle`: makes room for the intervals, but lets no wild one squeeze the values flat.
held(v) = within(v, reach_low, reach_high)
measure_interval(first, second) = \
    "reach_low = is_log ? smallest / 3 : least(low, 0); reach_high = high * (is_log ? 3 : 2); " . \
    sprintf("stats [*:*][*:*] data using (widen(held(in_family('%s'))) + widen(held(in_family('%s')))) nooutput; ", \
            first, second)

# On an axis that reaches `top`. One with a 10k has a 1k too.
compact(v, top) = abs(v) >= 1e9 ? sprintf("%gG", v / 1e9) : abs(v) >= 1e6 ? sprintf("%gM", v / 1e6) : \
                  abs(v) >= 1e3 && top >= 1e4 ? sprintf("%gk", v / 1e3) : \
                  v < 0 ? sprintf("−%g", -v) : sprintf("%g", v)
tick(v, top) = sprintf("'%s' %.12g", compact(v, top), v)
axis_range(axis, a, b) = sprintf("%s_floor = %.12g; %s_ceiling = %.12g; set %srange [%.12g:%.12g]; ", \
                                 axis, a, axis, b, axis, a, b)

round_up(step, unit) = unit * (step <= unit ? 1 : step <= 2 * unit ? 2 : step <= 5 * unit ? 5 : 10)
round_step(span, count) = round_up(1.0 * span / count, 10.0**floor(log10(1.0 * span / count)))
even_ticks(i, last, step) = tick(i * step, last * step) . (i < last ? ", " . even_ticks(i + 1, last, step) : "")
linear_range(axis, a, b, step) = sprintf("unset logscale %s; ", axis) . axis_range(axis, a, b) . \
    sprintf("set %stics (%s); ", axis, even_ticks(ceil(a / step - 1e-9), floor(b / step + 1e-9), step))
round_range(axis, a, b, step) = linear_range(axis, floor(a / step) * step, ceil(b / step) * step, step)
linear_axis(axis, a, b, count) = b > a ? round_range(axis, a, b, round_step(b - a, count)) : \
                                         linear_axis(axis, a, a + 1.0, count)

# Ends just outside low..high, or at 0 if that is near. Whole numbers get whole ticks.
close_range(axis, a, b, count) = linear_range(axis, a, b, most(round_step(b - a, count), 1.0 * whole))
close_axis(axis, count) = high == low ? close_range(axis, low - 1, high + 1, count) : \
    close_range(axis, low >= 0 && low < high / 10.0 ? 0 : low - (high - low) / 20.0, high + (high - low) / 20.0, count)

# Rungs climb 1, 2, 5, 10 and so on, three to a decade.
decade_of(i) = floor(i / 3.0)
rung(i) = 10.0**decade_of(i) * (i == 3 * decade_of(i) ? 1 : i == 3 * decade_of(i) + 1 ? 2 : 5)
rung_below(v, i) = rung(i + 1) <= v ? rung_below(v, i + 1) : i
rung_at(v) = rung_below(v, 3 * floor(log10(v)))

# `stride` is the decades from one number to the next, or 0 to number every rung.
is_numbered(d, m, stride) = stride == 0 ? m == 1 || m == 2 || m == 5 : m == 1 && d % stride == 0
decade_ticks(d, m, stride, top) = \
    (is_numbered(d, m, stride) ? tick(m * 10.0**d, top) : sprintf("'' %g 1", m * 10.0**d)) . \
    (m < 9 && stride < 2 ? ", " . decade_ticks(d, m + 1, stride, top) : "")
log_ticks(d, last, stride) = decade_ticks(d, 1, stride, rung(last)) . \
    (d < decade_of(last) ? ", " . log_ticks(d + 1, last, stride) : "")

# A tick at the very end would be lost to rounding.
log_range(axis, first, last, count) = axis_range(axis, rung(first) * (1 - 1e-9), rung(last) * (1 + 1e-9)) . \
    sprintf("set logscale %s; set %stics (%s); ", axis, axis, \
            log_ticks(decade_of(first), last, last - first <= most(4, 1.4 * count) ? 0 : ceil((last - first) / 4.5 / count)))
log_axis(axis, a, b, count) = log_range(axis, rung_at(a * 0.99), rung_at(b) + 1, count)

# The axis for what was measured. A log axis has no 0, so on_x and on_y draw it at the low end,
# which then lies well below every other value and is numbered 0.
zero_tick(axis) = sprintf("set %stics add ('0' %.12g); ", axis, rung(rung_at(smallest / 4.0 * 0.99)))
measured_axis(axis, count) = !is_log ? linear_axis(axis, least(low, 0), high, count) : \
    low > 0 ? log_axis(axis, smallest, high, count) : log_axis(axis, smallest / 4.0, high, count) . zero_tick(axis)
scale_note(is_log) = is_log ? ", log scale" : ""
on_x(v) = within(v, x_floor, x_ceiling)
on_y(v) = within(v, y_floor, y_ceiling)
