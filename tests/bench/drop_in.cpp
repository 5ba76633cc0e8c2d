// CP2K's calls on the box workload. The `drop-in` rows set its two serial calls beside the native
// round trip that they run. The `routes` rows set its slab and pencil routes beside those two
// calls, which there stand as "ferry". One rank has the whole grid, so CP2K's transposes fall away.
#include <ferry/cp2k.h>
#include <omp.h>

#include "bench/contenders.hpp"
#include "bench/sections.hpp"

namespace ferry::bench {
namespace {

class Routes {
 public:
  explicit Routes(Problem &p)
      : grid_(p.grid(0)),
        list_(reinterpret_cast<double *>(p.coefficients(0))),
        count_(static_cast<int>(p.count())),
        scale_(p.scale()),
        n_(p.n.begin(), p.n.end()),
        along_z_(2 * p.points()),
        rays_(2 * p.points()) {
    for (const test::Miller &g : p.list) map_.push_back(static_cast<int>(test::cell_of(g, p.n)));
  }

  void serial() {
    pw_gpu_cfffg(grid_, list_, map_.data(), n_.data(), count_, scale_);
    pw_gpu_sfffc(list_, grid_, map_.data(), n_.data(), count_, 1, 1);
  }

  void slabs() {
    pw_gpu_cff(grid_, rays_.data(), n_.data());
    rays_to_list_and_back();
    pw_gpu_ffc(rays_.data(), grid_, n_.data());
  }

  void pencils() {
    pw_gpu_cf(grid_, along_z_.data(), n_.data());
    pw_gpu_f(along_z_.data(), rays_.data(), 1, n_[1], n_[2] * n_[0]);
    rays_to_list_and_back();
    pw_gpu_f(rays_.data(), along_z_.data(), -1, n_[1], n_[2] * n_[0]);
    pw_gpu_fc(along_z_.data(), grid_, n_.data());
  }

 private:
  void rays_to_list_and_back() {
    pw_gpu_fg(rays_.data(), list_, map_.data(), n_.data(), n_[1] * n_[2], count_, scale_);
    pw_gpu_sf(list_, rays_.data(), map_.data(), n_.data(), n_[1] * n_[2], count_, 1, 1);
  }

  double *grid_;
  double *list_;
  int count_;
  double scale_;
  std::vector<int> n_;
  std::vector<int> map_;
  Buffer<double> along_z_;  // (z, x, y)
  Buffer<double> rays_;     // (y, z, x)
};

}  // namespace

std::vector<Row> time_drop_in(const Options &given) {
  Options options = given;
  options.only = "box";
  std::vector<Row> rows;
  for_each_case(options, [&](const Workload &workload, const Dims &n) {
    Problem p(workload, n);
    Routes routes(p);
    const std::map<std::string, Contenders> races{
        {"drop-in", {ferry_round_trip(p), {"pw_gpu", [&] { routes.serial(); }}}},
        {"routes",
         {{"ferry", [&] { routes.serial(); }},
          {"slabs", [&] { routes.slabs(); }},
          {"pencils", [&] { routes.pencils(); }}}}};
    for (const int threads : options.threads) {
      omp_set_num_threads(threads);
      for (const auto &[name, contenders] : races) {
        for (const Contender &contender : contenders) p.verify(contender.name, contender.run);
        add_row(rows, name, to_string(n), threads, race(contenders, options.rounds));
      }
    }
    pw_gpu_finalize();
  });
  return rows;
}

}  // namespace ferry::bench
