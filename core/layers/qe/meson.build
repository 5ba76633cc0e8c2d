# ferry-port-qe lies beside the files that it copies and imports, and is linked into the programs' folder.
if 'ferry-mpi-fortran' not in get_variable('fortran_deps', {})
  subdir_done()
endif

qe_folder = get_option('datadir') / 'ferry' / 'qe'
qe_module = files('ferry_qe.f90')
install_data(qe_module, 'ferry_fields.f90', 'ferry_pw.f90', 'fortran_places.py', 'qe_edits.py', install_dir: qe_folder)
install_data('ferry-port-qe', install_dir: qe_folder, install_mode: 'rwxr-xr-x')

to_prefix = []
foreach part : get_option('bindir').split('/')
  to_prefix += '..'
endforeach
install_symlink('ferry-port-qe', pointing_to: '/'.join(to_prefix) / qe_folder / 'ferry-port-qe', install_dir: get_option('bindir'))
