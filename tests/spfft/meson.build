if not has_spfft
  test('SpFFT drop-in', skip, args: 'libferry_spfft is not built')
  subdir_done()
endif

# The tests are compiled against the real SpFFT's headers, which include its MPI's.
real_spfft = dependency('SpFFT', method: 'pkg-config', required: false, include_type: 'system')
if not (real_spfft.found() and has_mpi and is_open_mpi and cpp.has_header_symbol('spfft/config.h', 'SPFFT_MPI', dependencies: real_spfft))
  test('SpFFT drop-in', skip, args: 'it needs a real SpFFT on Open MPI')
  subdir_done()
endif
spfft_headers = [
  real_spfft.partial_dependency(compile_args: true, includes: true),
  mpi_dep.partial_dependency(compile_args: true, includes: true),
]

transcript_sources = files('cases.cpp', 'errors.cpp', 'transcript.cpp')
transcripts = [
  executable('transcript', transcript_sources, dependencies: [real_spfft, mpi_dep], override_options: ['optimization=0']),
  executable(
    'transcript_single',
    transcript_sources,
    cpp_args: ['-DTRANSCRIPT_SINGLE', '-DSPFFT_SINGLE_PRECISION='],
    dependencies: [spfft_headers, ferry_spfft_dep, mpi_dep],
    override_options: ['optimization=0'],
  ),
]

spfft_tests = executable(
  'spfft',
  ['compare_test.cpp', 'own_test.cpp'],
  cpp_args: [
    '-DFERRY_MPIEXEC="@0@"'.format(mpiexec.full_path()),
    '-DFERRY_REAL_SPFFT="@0@"'.format(real_spfft.get_variable('libdir') / 'libspfft.so'),
  ],
  dependencies: [spfft_headers, ferry_spfft_dep, oracles_dep, process_dep, catch_dep],
  override_options: quick_build,
)

spfft_needs = [transcripts, spfft_modules, plugin_links]
test('SpFFT drop-in beside SpFFT', spfft_tests, args: '[spfft]', kwargs: mpi_settings + {'depends': spfft_needs})
foreach backend : 'sim' in plugins ? ['host', 'sim'] : ['host']
  settings = {'env': {'FERRY_BACKEND': backend} + test_environment, 'timeout': 900}
  test('SpFFT calls on ' + backend, spfft_tests, args: '[own]', depends: spfft_needs, kwargs: settings)
endforeach
