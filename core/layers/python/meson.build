if not get_option('python').enabled()
  subdir_done()
endif

if meson.version().version_compare('<1.2.3')
  has_distutils = run_command(find_program('python', 'python3'), '-c', 'import distutils.command.install', check: false)
  if has_distutils.returncode() != 0
    error('Meson @0@ needs distutils, which Python 3.12 dropped. Install Meson 1.2.3 or later, and name it in the variable MESON.'.format(meson.version()))
  endif
endif
python = import('python').find_installation(pure: false)
package_folder = python.get_install_dir() / 'ferry'

# nanobind comes as sources, inside its Python package.
nanobind = fs.parent(run_command(python, '-m', 'nanobind', '--include_dir', check: true).stdout().strip())
nanobind_headers = declare_dependency(
  compile_args: ['-isystem' + nanobind / 'include', '-isystem' + nanobind / 'ext/robin_map/include'],
  dependencies: python.dependency().as_system(),
)
nanobind_library = static_library(
  'nanobind',
  nanobind / 'src/nb_combined.cpp',
  cpp_args: ['-fno-strict-aliasing', '-w'],
  dependencies: nanobind_headers,
  gnu_symbol_visibility: 'hidden',
  override_options: ['optimization=s'],
  pic: true,
)

# The package carries libferry in lib/, with the plugins in lib/ferry/, where the core looks for
# them. A wheel cannot hold links, so the library is copied under its soname. Built alone, the
# package uses the installed core.
carried = []
if builds_core
  copy = {'command': ['cp', '@INPUT@', '@OUTPUT@'], 'install': true, 'install_tag': 'python-runtime'}
  carried += custom_target(input: libferry, output: 'libferry.so.' + soversion, install_dir: package_folder / 'lib', kwargs: copy)
  foreach name, plugin : plugins
    carried += custom_target(
      input: plugin,
      output: fs.name(plugin.full_path()),
      install_dir: package_folder / 'lib/ferry',
      kwargs: copy,
    )
  endforeach
endif

# An RPATH, unlike a RUNPATH, comes before LD_LIBRARY_PATH, which may lead to an older libferry. The
# library is linked by its path, since Meson would put the build's folder first in that RPATH.
core = {'dependencies': [ferry_dep, nanobind_headers, openmp_dep]}
if builds_core
  core = {
    'dependencies': [ferry_dep.partial_dependency(includes: true), nanobind_headers, openmp_dep],
    'link_args': [libferry.full_path(), '-Wl,--disable-new-dtags,-rpath,$ORIGIN/lib'],
    'link_depends': libferry,
  }
endif
extension = python.extension_module(
  '_core',
  ['memory.cpp', 'module.cpp', 'operands.cpp', 'plans.cpp'],
  link_with: nanobind_library,
  kwargs: core,
  install: true,
  install_tag: 'python-runtime',
  subdir: 'ferry',
)

install_subdir('ferry', exclude_directories: '__pycache__', install_dir: python.get_install_dir(), install_tag: 'python-runtime')
alias_target('python-package', extension, carried)
