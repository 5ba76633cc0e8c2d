foreach name : ['ferry-config.cmake', 'ferry-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: {
      'VERSION': meson.project_version(),
      'LIBDIR': get_option('libdir'),
      'INCLUDEDIR': get_option('includedir'),
    },
    install_dir: get_option('libdir') / 'cmake' / 'ferry',
  )
endforeach
