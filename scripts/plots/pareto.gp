# One metric against another. A line joins each series in the order of its rows, a point whose
# `front` is 1 lies on a grey disc, and a `setting` is written beside its point where it has room.
#
#   gnuplot -e "data='pareto.csv'; output='pareto.png'; x_label='Bytes'; y_label='Nodes'" pareto.gp

required = "panel series x y front setting label"
folder = ARG0[1:strlen(ARG0) - strlen("pareto.gp")]
load folder . "style.gp"
load folder . "series.gp"
load folder . "axes.gp"

tick_height = 1.5 * line
legend_count = |labels|
load folder . "plane.gp"

x_of(s) = on_x(in_series("x", p, s))
y_of(s) = on_y(in_series("y", p, s))
on_front(name) = column("front") == 1 ? in_panel(name, p) : NaN

fitted_axis(axis, count) = is_log ? measured_axis(axis, count) : close_axis(axis, count)

# Points at either end of an axis stand clear of it, with their discs.
widened(axis, a, b) = is_log ? sprintf("set %srange [%.12g:%.12g]; ", axis, a * (a / b)**0.04, b * (b / a)**0.04) : \
                               sprintf("set %srange [%.12g:%.12g]; ", axis, a - 0.04 * (b - a), b + 0.04 * (b - a))

# A setting that would overprint an earlier one is left out. Places are in points.
stats data using "series" nooutput
array taken_left[STATS_records]
array taken_right[STATS_records]
array taken_y[STATS_records]
along(v, a, b, is_log) = is_log ? log(1.0 * v / a) / log(1.0 * b / a) : 1.0 * (v - a) / (b - a)
is_free(a, b, y) = !(sum [i = 1:taken] a < taken_right[i] && b > taken_left[i] && abs(y - taken_y[i]) < font_size)
take(a, b, y) = !is_free(a, b, y) ? 0 : \
    (taken = taken + 1, taken_left[taken] = a, taken_right[taken] = b, taken_y[taken] = y, 1)
if_room(text) = column(panel_column) != p || text eq "" ? "" : \
    (start = panel_width * along(on_x(column("x")), x_floor, x_ceiling, x_is_log), \
     take(start, start + (0.65 * strlen(text) + 0.3) * font_size, \
          panel_height * along(on_y(column("y")), y_floor, y_ceiling, y_is_log)) ? text : "")

do for [p = 1:panel_count] {
    taken = 0
    eval forget . measure("x") . settle
    x_is_log = is_log
    eval fitted_axis("x", x_ticks)
    eval widened("x", 1.0 * x_floor, 1.0 * x_ceiling)
    eval forget . measure("y") . settle
    y_is_log = is_log
    eval y_axis(fitted_axis("y", y_ticks))
    eval widened("y", 1.0 * y_floor, 1.0 * y_ceiling)
    eval open_panel
    eval name_axes
    plot data using (on_x(on_front("x"))):(on_y(on_front("y"))) \
             with points pointtype 7 pointsize 2.4 * mark_size(0) linecolor rgb "#CCCCCC", \
         for [s = 1:|labels|] data using (x_of(s)):(y_of(s)) with linespoints linewidth 1 \
             linecolor rgb colour(s) dashtype dash(s) pointtype mark(s) pointsize mark_size(0), \
         data using (on_x(in_panel("x", p))):(on_y(column("y"))):(if_room(strcol("setting"))) \
             with labels left offset 0.5,0.6 textcolor rgb faint
    eval close_panel
}
unset multiplot
