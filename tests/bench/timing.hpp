// Timing several contenders in one run.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace ferry::bench {

// Contenders that share a name are ways to use one library. The fastest way stands for it.
struct Contender {
  std::string name;
  std::function<void()> run;
};

using Seconds = std::map<std::string, double>;

// Under MPI, every rank must see the same times to make the same runs.
inline double (*combine_times)(double own) = [](double own) { return own; };

double time_once(const std::function<void()> &run);

// The median time of one run of each name. Contenders take turns, so a slow spell hits them all.
Seconds race(const std::vector<Contender> &contenders, int rounds);

// What glibc's allocator has handed out.
double allocated_bytes();

// Adds the pool's idle host blocks, since it maps the large ones itself. This trims the pool.
double allocated_and_pooled_bytes();

double geometric_mean(const std::vector<double> &values);

}  // namespace ferry::bench
