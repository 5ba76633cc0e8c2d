// What most tests include, for the build to compile once.
#include <ferry/ferry.hpp>
#include <random>

#include "support/catch.hpp"
