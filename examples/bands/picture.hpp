// A band structure as an SVG file.
#pragma once

#include <string>
#include <vector>

namespace bands {

struct Point {
  double distance;               // along the path through the Brillouin zone
  std::vector<double> energies;  // in eV, from the top of the valence bands
  std::string name;              // of a point of high symmetry, or empty
};

// The first `valence` bands are drawn as filled ones.
void draw(const std::string &file, const std::vector<Point> &path, size_t valence, double gap);

}  // namespace bands
