#!/bin/sh
# The tests add a main.cpp, as a start kit has.
c++ -std=c++11 -Wall -Wextra -Werror -o run ./*.cpp
