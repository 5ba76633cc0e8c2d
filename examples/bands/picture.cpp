#include "picture.hpp"

#include <fmt/format.h>

#include <fstream>
#include <stdexcept>

namespace bands {

void draw(const std::string &file, const std::vector<Point> &path, size_t valence, double gap) {
  const auto x = [&](const Point &point) {
    return 64 + (556 * point.distance / path.back().distance);
  };
  const auto y = [](double energy) { return 40 + (15 * (10 - energy)); };
  std::ofstream svg(file);
  svg << R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 432" width="640" height="432")"
         R"( font-family="sans-serif" font-size="14" text-anchor="middle" fill="#222">
<rect width="640" height="432" fill="white"/>
<clipPath id="frame"><rect x="64" y="40" width="556" height="360"/></clipPath>
<text x="342" y="25" font-size="16">The bands of silicon, from an empirical pseudopotential</text>
<text transform='translate(20 220) rotate(-90)'>Energy (eV)</text>
)";
  svg << fmt::format("<rect x='64' y='{:.1f}' width='556' height='{:.1f}' fill='#fdf0c2'/>\n",
                     y(gap), y(0) - y(gap));
  for (int energy = -12; energy <= 8; energy += 4) {
    svg << fmt::format(
        "<path d='M59 {0}h5' stroke='#222'/><text x='54' y='{1}' text-anchor='end'>{2}</text>\n",
        y(energy), y(energy) + 5, energy);
  }
  for (const Point &point : path) {
    if (point.name.empty()) continue;
    svg << fmt::format(
        "<path d='M{0:.1f} 40v360' stroke='#ccc'/><text x='{0:.1f}' y='420'>{1}</text>\n", x(point),
        point.name);
  }
  for (size_t band = 0; band < path.front().energies.size(); ++band) {
    svg << fmt::format(
        "<polyline clip-path='url(#frame)' fill='none' stroke='{}' stroke-width='2' points='",
        band < valence ? "#1f5fa8" : "#c8501e");
    for (const Point &point : path)
      svg << fmt::format(" {:.1f},{:.1f}", x(point), y(point.energies[band]));
    svg << "'/>\n";
  }
  svg << fmt::format("<text x='480' y='{:.1f}' font-size='12'>Gap: {:.2f} eV</text>\n", y(0) - 2,
                     gap)
      << "<rect x='64' y='40' width='556' height='360' fill='none' stroke='#222'/>\n</svg>\n";
  svg.close();
  if (!svg)
    throw std::runtime_error("cannot write " + file + ". Name a file in a writable folder.");
}

}  // namespace bands
