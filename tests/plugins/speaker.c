/* A program that speaks the line protocol: an optimal search and the perfect heuristic, by relaxing
 * moves until nothing improves. With an argument it asks for updates. It logs each request. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CELLS = 1024, HEADER = 128 };

static const int dx[] = {0, 1, 0, -1, 1, 1, -1, -1};
static const int dy[] = {-1, 0, 1, 0, -1, 1, 1, -1};
static char request[1 << 16];
static char map_file[512];
static char moves_file[512];
static char letters[2 * MOST_CELLS];
static int width;
static int height;
static double moves[MOST_CELLS][8];
static double distances[MOST_CELLS];
static int next[MOST_CELLS];

static const char *after(const char *key) {
    const char *found = strstr(request, key);
    return found ? found + strlen(key) : "";
}

static void read_text(const char *key, char text[512]) {
    snprintf(text, 512, "%.*s", (int)strcspn(after(key), "\""), after(key));
}

static int read_cell(const char *key) {
    char *end = NULL;
    long x = strtol(after(key), &end, 10);
    return (int)(strtol(end + 1, NULL, 10) * width + x);
}

static void read_end(const char *path, void *bytes, size_t size) {
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, -(long)size, SEEK_END) != 0 || fread(bytes, 1, size, file) != size) {
        abort();
    }
    fclose(file);
}

static int is_free(int x, int y) {
    return x >= 0 && y >= 0 && x < width && y < height && letters[y * (width + 1) + x] == '.';
}

static void read_grid(void) {
    read_end(map_file, letters, (size_t)(width + 1) * (size_t)height);
    for (int cell = 0; cell < width * height; cell++) {
        for (int way = 0, x = cell % width, y = cell / width; way < 8; way++) {
            int legal = is_free(x, y) && is_free(x + dx[way], y + dy[way]) &&
                        is_free(x + dx[way], y) && is_free(x, y + dy[way]);
            moves[cell][way] = legal ? hypot(dx[way], dy[way]) : INFINITY;
        }
    }
    if (moves_file[0]) {
        read_end(moves_file, moves, (size_t)width * (size_t)height * sizeof moves[0]);
    }
}

static int relax_toward(int goal) {
    for (int cell = 0; cell < width * height; cell++) {
        distances[cell] = cell == goal ? 0 : 1e6;
    }
    int sweeps = 0;
    for (int improved = 1; improved; sweeps++) {
        improved = 0;
        for (int move = 0; move < width * height * 8; move++) {
            int cell = move / 8;
            int to = cell + dy[move % 8] * width + dx[move % 8];
            double cost = moves[cell][move % 8];
            if (isfinite(cost) && cost + distances[to] < distances[cell] - 1e-9) {
                distances[cell] = cost + distances[to];
                next[cell] = to;
                improved = 1;
            }
        }
    }
    return sweeps;
}

static void find(void) {
    int goal = read_cell("\"goal\": [");
    int cell = read_cell("\"start\": [");
    printf("{\"counters\": {\"sweeps\": %d}, \"path\": ", relax_toward(goal));
    if (distances[cell] == 1e6) {
        puts("null}");
        return;
    }
    for (putchar('['); cell != goal; cell = next[cell]) {
        printf("[%d, %d], ", cell % width, cell / width);
    }
    printf("[%d, %d]]}\n", goal % width, goal / width);
}

static void estimate(void) {
    char path[512];
    read_text("\"file\": \"", path);
    relax_toward(read_cell("\"goal\": ["));
    FILE *file = fopen(path, "wb");
    int size = fprintf(file,
                       "\x93NUMPY%c%c%c%c{'descr': '<f8', 'fortran_order': False, "
                       "'shape': (%d, %d), }",
                       1, 0, HEADER - 10, 0, height, width);
    fprintf(file, "%*s\n", HEADER - 1 - size, "");
    fwrite(distances, sizeof distances[0], (size_t)width * (size_t)height, file);
    fclose(file);
    puts("{}");
}

int main(int count, char **arguments) {
    (void)arguments;
    FILE *log = fopen("requests", "a");
    fputs("started\n", log);
    while (fgets(request, sizeof request, stdin)) {
        fputs(request, log);
        fflush(log);
        if (strstr(request, "\"op\": \"prepare\"")) {
            width = (int)strtol(after("\"width\": "), NULL, 10);
            height = (int)strtol(after("\"height\": "), NULL, 10);
            read_text("\"map_file\": \"", map_file);
            read_text("\"moves_file\": \"", moves_file);
        }
        if (strstr(request, "\"op\": \"find\"")) {
            find();
        } else if (strstr(request, "\"op\": \"estimate\"")) {
            estimate();
        } else {
            read_grid();
            puts(count > 1 ? "{\"updates\": true}" : "{}");
        }
        fflush(stdout);
    }
    fclose(log);
    return 0;
}
