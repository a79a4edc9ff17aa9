#include "Entry.h"

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <unistd.h>

static std::string letters;
static int columns;

// A byte for each cell.
void PreprocessMap(const std::vector<bool> &bits, int /*width*/, int /*height*/,
                   const std::string &file) {
    std::printf("{ an entry may print anything");
    std::ofstream out(file);
    for (bool passable : bits) {
        out << (passable ? '.' : '@');
    }
}

void *PrepareForSearch(const std::vector<bool> & /*bits*/, int width, int /*height*/,
                       const std::string &file) {
    std::ifstream(file) >> letters;
    columns = width;
    return &letters;
}

// East along the start's row, 12 cells a call, each of which takes a millisecond or more. It gives
// up at a wall in its way, and ignores the goal's row.
bool GetPath(void * /*data*/, xyLoc start, xyLoc goal, std::vector<xyLoc> &path) {
    usleep(1000);
    int row = start.y * columns;
    if (start.x == goal.x || letters.find('@', row + start.x) < static_cast<size_t>(row) + goal.x) {
        return true;
    }
    if (path.empty()) {
        path.push_back(start);
    }
    path.push_back({static_cast<int16_t>(std::min<int>(path.back().x + 12, goal.x)), start.y});
    return path.back().x == goal.x;
}

std::string GetName() {
    return "eastward";
}
