// A small entry for the GPPC's classic track. It is written for the tests, and walks straight on.
#ifndef TESTS_PLUGINS_KIT_ENTRY_H
#define TESTS_PLUGINS_KIT_ENTRY_H

#include <cstdint>
#include <string>
#include <vector>

struct xyLoc {
    int16_t x, y;
};

void PreprocessMap(const std::vector<bool> &bits, int width, int height, const std::string &file);
void *PrepareForSearch(const std::vector<bool> &bits, int width, int height,
                       const std::string &file);
bool GetPath(void *data, xyLoc start, xyLoc goal, std::vector<xyLoc> &path);
std::string GetName();

#endif
