#include "report/gnuplot.h"

#include "base/drafts.h"
#include "base/files.h"
#include "report/figure_text.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *const format_names[] = {"png", "svg", "pdf"};

typedef struct variable {
    const char *name;
    bool is_array, is_text;
    double share; /* of the width, for text to fit; else 0 */
    GPtrArray *values;
} variable;

struct figure {
    char *script;
    GArray *settings;
    GString *data;
    GPtrArray *images;
    double width;
};

static void variable_clear(void *item) {
    g_ptr_array_unref(((variable *)item)->values);
}

figure *figure_create(const char *script) {
    figure *drawing = g_new(figure, 1);
    *drawing =
        (figure){g_strconcat(script, ".gp", NULL), g_array_new(FALSE, FALSE, sizeof(variable)),
                 g_string_new(NULL), g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
                 FIGURE_DEFAULT_WIDTH};
    g_array_set_clear_func(drawing->settings, variable_clear);
    return drawing;
}

void figure_destroy(figure *drawing) {
    if (drawing) {
        g_free(drawing->script);
        g_array_unref(drawing->settings);
        g_string_free(drawing->data, TRUE);
        g_ptr_array_unref(drawing->images);
        g_free(drawing);
    }
}

/* Takes ownership of `value`. */
static void add_value(figure *drawing, variable wanted, char *value) {
    for (guint i = 0; i < drawing->settings->len; i++) {
        variable *known = &g_array_index(drawing->settings, variable, i);
        if (strcmp(known->name, wanted.name) == 0) {
            if (!wanted.is_array) {
                g_ptr_array_set_size(known->values, 0);
            }
            g_ptr_array_add(known->values, value);
            return;
        }
    }
    wanted.values = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(wanted.values, value);
    g_array_append_val(drawing->settings, wanted);
}

static char *number_text(double value) {
    return isfinite(value) ? g_strdup_printf("%.10g", value) : g_strdup("NaN");
}

void figure_set_number(figure *drawing, const char *name, double value) {
    add_value(drawing, (variable){.name = name}, number_text(value));
}

void figure_set_text(figure *drawing, const char *name, const char *text) {
    add_value(drawing, (variable){.name = name, .is_text = true}, g_strdup(text));
}

void figure_append_number(figure *drawing, const char *name, double value) {
    add_value(drawing, (variable){.name = name, .is_array = true}, number_text(value));
}

void figure_append_text(figure *drawing, const char *name, const char *text) {
    add_value(drawing, (variable){.name = name, .is_array = true, .is_text = true}, g_strdup(text));
}

void figure_set_fitted(figure *drawing, const char *name, const char *text, double share) {
    add_value(drawing, (variable){.name = name, .is_text = true, .share = share}, g_strdup(text));
}

void figure_append_fitted(figure *drawing, const char *name, const char *text, double share) {
    add_value(drawing, (variable){name, .is_array = true, .is_text = true, .share = share},
              g_strdup(text));
}

void figure_set_page(figure *drawing, figure_page page) {
    const double boldness = 1.15;
    if (page.title) {
        figure_set_fitted(drawing, "heading", page.title, 1 / boldness);
    }
    if (page.note) {
        figure_set_fitted(drawing, "note", page.note, 1);
    }
    if (page.width > 0) {
        drawing->width = page.width;
    }
}

double figure_room(const figure *drawing) {
    return (drawing->width - 2 * FIGURE_PAD) / FIGURE_FONT_SIZE;
}

size_t figure_even_columns(size_t count, size_t most) {
    double rows = ceil((double)count / fmax((double)most, 1));
    return (size_t)fmax(ceil((double)count / rows), 1);
}

GString *figure_data(figure *drawing) {
    return drawing->data;
}

void figure_append_image(figure *drawing, GBytes *png) {
    g_ptr_array_add(drawing->images, png);
}

gb_status figure_format_of(const char *path, figure_format *format, gb_error *error) {
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < G_N_ELEMENTS(format_names); i++) {
        if (g_ascii_strcasecmp(dot + 1, format_names[i]) == 0) {
            *format = (figure_format)i;
            return GB_OK;
        }
    }
    return fail_at(error, (location){.file = path},
                   "cannot tell the format from this name; end it with .png, .svg or .pdf");
}

/* Harmless text stays readable. Otherwise every byte becomes an octal escape: escaping only some
 * fails, because gnuplot takes a digit after an escape as part of it. */
static void append_quoted(GString *script, const char *text) {
    static const char harmless[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS " _.,:;+*/()=%{}[]-\n";
    bool is_harmless = g_utf8_validate(text, -1, NULL);
    for (const char *at = text; *at; at++) {
        is_harmless = is_harmless && ((unsigned char)*at >= 0x80 || strchr(harmless, *at));
    }
    g_string_append_c(script, '"');
    for (const char *at = text; *at; at++) {
        if (!is_harmless) {
            g_string_append_printf(script, "\\%03o", (unsigned char)*at);
        } else if (*at == '\n') {
            g_string_append(script, "\\n");
        } else {
            g_string_append_c(script, *at);
        }
    }
    g_string_append_c(script, '"');
}

static void append_text(GString *script, const char *text, figure_format format) {
    g_autoptr(GString) shown = g_string_new(text);
    if (format == FIGURE_SVG) {
        /* gnuplot copies these two into the XML as they are. */
        g_string_replace(shown, "&#x", "&#x26;#x", 0);
        g_string_replace(shown, "]]>", "]]&#x3E;", 0);
    }
    append_quoted(script, shown->str);
}

static void append_variable(GString *script, const variable *item, figure_format format,
                            double room) {
    if (item->is_array) {
        g_string_append_printf(script, "array %s[%u]\n", item->name, item->values->len);
    }
    for (guint i = 0; i < item->values->len; i++) {
        g_string_append(script, item->name);
        if (item->is_array) {
            g_string_append_printf(script, "[%u]", i + 1);
        }
        g_string_append(script, " = ");
        if (item->share > 0) {
            g_autofree char *fitted = figure_text_wrap(item->values->pdata[i], item->share * room);
            append_text(script, fitted, format);
        } else if (item->is_text) {
            append_text(script, item->values->pdata[i], format);
        } else {
            g_string_append(script, item->values->pdata[i]);
        }
        g_string_append_c(script, '\n');
    }
}

/* A name that starts with < or | would be a shell command, so each starts with "./". */
static void append_file(GString *script, const char *target, const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *relative = g_strconcat("./", name, NULL);
    g_string_append_printf(script, "%s = ", target);
    append_quoted(script, relative);
    g_string_append_c(script, '\n');
}

/* Copies a shipped script with those that it loads in their places, so that it stands alone. */
static gb_status append_shipped(GString *script, const char *name, gb_error *error) {
    static const char load[] = "load folder . \"";
    g_autofree char *relative = g_build_filename("scripts", "plots", name, NULL);
    g_autofree char *path = shipped_path(SHIPPED_DATA, relative);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL)) {
        return gb_fail(error, GB_ENVIRONMENT, "cannot read %s; install gridbench again", path);
    }
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, load)) {
            TRY(append_shipped(script, g_strdelimit(*line + strlen(load), "\"", '\0'), error));
        } else if (!g_str_has_prefix(*line, "folder = ")) {
            g_string_append_printf(script, "%s\n", *line);
        }
    }
    return GB_OK;
}

/* Writes STEM.gp and the files that it reads. The script draws to
 * `output`, or to standard output for NULL. */
static gb_status write_sources(const figure *drawing, figure_format format, const char *stem,
                               const char *output, gb_error *error) {
    g_autoptr(GString) script =
        g_string_new("# Adjust this script, then run gnuplot on it in this folder.\n\n");
    if (output) {
        append_file(script, "output", output);
    }
    g_string_append_printf(script, "format = \"%s\"\nwidth = %g\n", format_names[format],
                           drawing->width);
    g_autofree char *data = g_strconcat(stem, "-data.csv", NULL);
    append_file(script, "data", data);
    TRY(file_replace(data, drawing->data->str, drawing->data->len, error));
    if (drawing->images->len > 0) {
        g_string_append_printf(script, "array images[%u]\n", drawing->images->len);
    }
    for (guint i = 0; i < drawing->images->len; i++) {
        g_autofree char *item = g_strdup_printf("images[%u]", i + 1);
        g_autofree char *path = g_strdup_printf("%s-data-%u.png", stem, i + 1);
        append_file(script, item, path);
        GBytes *image = drawing->images->pdata[i];
        TRY(file_replace(path, g_bytes_get_data(image, NULL), g_bytes_get_size(image), error));
    }
    for (guint i = 0; i < drawing->settings->len; i++) {
        append_variable(script, &g_array_index(drawing->settings, variable, i), format,
                        figure_room(drawing));
    }
    g_string_append_c(script, '\n');
    TRY(append_shipped(script, drawing->script, error));
    g_autofree char *path = g_strconcat(stem, ".gp", NULL);
    return file_replace(path, script->str, script->len, error);
}

/* Closes `descriptor`. */
static GBytes *take_contents(int descriptor) {
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(descriptor, FALSE, NULL);
    close(descriptor);
    return file ? g_mapped_file_get_bytes(file) : g_bytes_new(NULL, 0);
}

/* gnuplot does not notice a full disk, so it draws into memory. */
static gb_status run_gnuplot(const char *folder, GBytes **bytes, gb_error *error) {
    char *command[] = {"gnuplot", "--default-settings", "figure.gp", NULL};
    int out = memfd_create("figure", MFD_CLOEXEC);
    int err = memfd_create("messages", MFD_CLOEXEC);
    g_autoptr(GError) cause = NULL;
    GPid child = 0;
    int ending = -1;
    if (g_spawn_async_with_fds(folder, command, NULL,
                               G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &child,
                               -1, out, err, &cause)) {
        TEMP_FAILURE_RETRY(waitpid(child, &ending, 0));
    }
    g_autoptr(GBytes) picture = take_contents(out);
    g_autoptr(GBytes) messages = take_contents(err);
    if (cause) {
        return gb_fail(error, GB_ENVIRONMENT, "gnuplot did not start: %s", cause->message);
    }
    if (ending != 0 || g_bytes_get_size(picture) == 0) {
        size_t size = 0;
        const char *text = g_bytes_get_data(messages, &size);
        size_t shown = MIN(size, 300);
        g_autofree char *end = size ? g_strndup(text + size - shown, shown) : g_strdup("no output");
        return gb_fail(error, GB_ENVIRONMENT, "gnuplot failed: %s", g_strstrip(end));
    }
    *bytes = g_steal_pointer(&picture);
    return GB_OK;
}

gb_status figure_can_draw(gb_error *error) {
    g_autofree char *found = g_find_program_in_path("gnuplot");
    return found ? GB_OK
                 : gb_fail(error, GB_ENVIRONMENT,
                           "drawing needs gnuplot 5.4.1 or later; install it, on Debian or Ubuntu "
                           "with 'apt install gnuplot-nox'");
}

gb_status figure_render(const figure *drawing, figure_format format, GBytes **bytes,
                        gb_error *error) {
    TRY(figure_can_draw(error));
    g_autofree char *folder = NULL;
    TRY(draft_folder_create(&folder, error));
    g_autofree char *stem = g_build_filename(folder, "figure", NULL);
    gb_status status = write_sources(drawing, format, stem, NULL, error);
    if (status == GB_OK) {
        status = run_gnuplot(folder, bytes, error);
    }
    draft_remove(folder);
    return status;
}

gb_status figure_save(const figure *drawing, const char *path, bool keep_script, gb_error *error) {
    figure_format format = FIGURE_PNG;
    TRY(figure_format_of(path, &format, error));
    g_autoptr(GBytes) bytes = NULL;
    TRY(figure_render(drawing, format, &bytes, error));
    TRY(file_replace(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error));
    if (!keep_script) {
        return GB_OK;
    }
    g_autofree char *stem = g_strndup(path, (size_t)(strrchr(path, '.') - path));
    return write_sources(drawing, format, stem, path, error);
}
