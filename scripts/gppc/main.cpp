// Takes the place of main.cpp in a copy of a GPPC entry, and makes it a program that speaks
// gridbench's line protocol. The entry's own compile.sh builds it, so it is C++11 and needs no
// library. It calls and times the entry as the competition does.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iostream>
#include <string>
#include <type_traits>
#include <vector>

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "Entry.h"

namespace gridbench_bridge {

const double first_steps = 20;

// An entry may keep a reference to any of these.
static std::vector<bool> passable;
static int width, height;
static std::string index_file;

static void *prepared;
static FILE *replies;
static long long storage_bytes;

static long long now_ns() {
    auto time = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration_cast<std::chrono::nanoseconds>(time).count();
}

static void fail(const std::string &why) {
    std::fprintf(stderr, "%s\n", why.c_str());
    std::exit(1);
}

// Requests come from gridbench alone, so their layout is known.
static const char *value_of(const std::string &request, const std::string &key) {
    std::string label = '"' + key + "\": ";
    size_t at = request.find(label);
    if (at == std::string::npos) {
        fail("the request has no " + key);
    }
    return request.c_str() + at + label.size();
}

static std::string text_of(const std::string &request, const std::string &key) {
    std::string text;
    for (const char *at = value_of(request, key) + 1; *at != '"'; at++) {
        text += *at == '\\' ? *++at : *at;
    }
    return text;
}

static xyLoc point_of(const std::string &request, const std::string &key) {
    char *end = nullptr;
    xyLoc point;
    point.x = static_cast<decltype(point.x)>(std::strtol(value_of(request, key) + 1, &end, 10));
    point.y = static_cast<decltype(point.y)>(std::strtol(end + 1, nullptr, 10));
    return point;
}

static void read_map(const std::string &path) {
    std::ifstream file(path);
    std::string word;
    file >> word >> word >> word >> height >> word >> width >> word;
    for (char letter = 0; file >> letter;) {
        passable.push_back(letter == '.');
    }
}

// An entry expects to run in its own folder and to write to index_data. Other processes share that
// folder, so it gets one of links, beside the map.
static void move_to(const std::string &folder, const std::string &program) {
    std::string own = program.substr(0, program.rfind('/') + 1);
    DIR *listing = opendir(own.c_str());
    if (!listing || mkdir(folder.c_str(), 0777) != 0 || chdir(folder.c_str()) != 0 ||
        mkdir("index_data", 0777) != 0) {
        fail("cannot make the folder " + folder);
        return;
    }
    while (const dirent *item = readdir(listing)) {
        if (access(item->d_name, F_OK) != 0 &&
            symlink((own + item->d_name).c_str(), item->d_name) != 0) {
            fail("cannot make links in " + folder);
        }
    }
    closedir(listing);
}

// In a process of its own, so that the queries inherit nothing but its files.
static void preprocess() {
    pid_t child = fork();
    if (child == 0) {
        PreprocessMap(passable, width, height, index_file);
        std::exit(0);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        fail("cannot start PreprocessMap");
    }
    if (WIFSIGNALED(status)) {
        fail(std::string("PreprocessMap was ended by a signal: ") + strsignal(WTERMSIG(status)));
    }
    if (status != 0) {
        fail("PreprocessMap exited with status " + std::to_string(WEXITSTATUS(status)));
    }
}

static int add_to_storage(const char * /*path*/, const struct stat *facts, int type,
                          FTW * /*place*/) {
    storage_bytes += type == FTW_F ? facts->st_size : 0;
    return 0;
}

static long long resident_bytes() {
    long long pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * sysconf(_SC_PAGESIZE);
}

static void prepare(const std::string &request, const std::string &program) {
    std::string map_file = text_of(request, "map_file");
    read_map(map_file);
    move_to(map_file + ".entry", program);
    index_file = "index_data/" + GetName() + "-grid";

    long long start = now_ns();
    preprocess();
    long long preprocess_ns = now_ns() - start;
    nftw(".", add_to_storage, 16, FTW_PHYS);

    long long before = resident_bytes();
    prepared = PrepareForSearch(passable, width, height, index_file);
    std::fprintf(replies,
                 "{\"bytes\": %lld, \"counters\": {\"preprocess_ns\": %lld, "
                 "\"storage_bytes\": %lld}}\n",
                 std::max(resident_bytes() - before, 0LL), preprocess_ns, storage_bytes);
}

static double length_of(const std::vector<xyLoc> &path) {
    double length = 0;
    for (size_t i = 1; i < path.size(); i++) {
        length += std::hypot(path[i].x - path[i - 1].x, path[i].y - path[i - 1].y);
    }
    return length;
}

static void write_number(double number) {
    if (number == std::floor(number) && std::fabs(number) < 1e9) {
        std::fprintf(replies, "%d", static_cast<int>(number));
    } else {
        std::fprintf(replies, "%.17g", number);
    }
}

// Whether a cell is only one of equal steps in a straight or diagonal run. The shorter the reply,
// the less of the entry's data is pushed out of the caches before its next query.
static bool is_inside_run(const std::vector<xyLoc> &path, size_t i) {
    if (!std::is_integral<decltype(path[i].x)>::value || i == 0 || i + 1 == path.size()) {
        return false;
    }
    double dx = path[i].x - path[i - 1].x;
    double dy = path[i].y - path[i - 1].y;
    return std::fabs(dx) <= 1 && std::fabs(dy) <= 1 && path[i + 1].x - path[i].x == dx &&
           path[i + 1].y - path[i].y == dy;
}

static void find(const std::string &request) {
    static std::vector<xyLoc> path;
    path.clear();
    xyLoc start = point_of(request, "start");
    xyLoc goal = point_of(request, "goal");
    long long total_ns = 0;
    long long longest_ns = 0;
    long long first_steps_ns = -1;
    for (bool done = false; !done;) {
        long long before = now_ns();
        done = GetPath(prepared, start, goal, path);
        long long call_ns = now_ns() - before;
        total_ns += call_ns;
        longest_ns = std::max(longest_ns, call_ns);
        if (first_steps_ns < 0 && (done || length_of(path) >= first_steps - 1e-6)) {
            first_steps_ns = total_ns;
        }
    }
    std::fputs("{\"path\": [", replies);
    for (size_t i = 0; i < path.size(); i++) {
        if (is_inside_run(path, i)) {
            continue;
        }
        std::fputs(i ? ",[" : "[", replies);
        write_number(path[i].x);
        std::fputc(',', replies);
        write_number(path[i].y);
        std::fputc(']', replies);
    }
    std::fprintf(replies,
                 "], \"time_ns\": %lld, \"counters\": {\"first_steps_ns\": %lld, "
                 "\"longest_call_ns\": %lld}}\n",
                 total_ns, first_steps_ns, longest_ns);
}

static int serve(const std::string &program) {
    // As in the competition, nobody reads what an entry prints.
    replies = fdopen(dup(STDOUT_FILENO), "w");
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    for (std::string request; std::getline(std::cin, request);) {
        if (text_of(request, "op") == "prepare") {
            prepare(request, program);
        } else {
            find(request);
        }
        std::fflush(replies);
    }
    return 0;
}

} // namespace gridbench_bridge

int main(int /*count*/, char **arguments) {
    return gridbench_bridge::serve(arguments[0]);
}
