project(
  'sluice',
  'cpp',
  version: '0.1.0',
  meson_version: '>=1.0',
  default_options: ['cpp_std=c++20', 'optimization=2', 'debug=false', 'warning_level=2'],
)

cpp = meson.get_compiler('cpp')
root = include_directories('.')

# A tool keeps only the code that it calls, and so loads only the libraries that this code needs.
add_project_arguments(
  '-ffunction-sections',
  '-fdata-sections',
  '-fno-semantic-interposition',
  '-Wno-missing-field-initializers',
  language: 'cpp',
)
add_project_link_arguments('-Wl,--gc-sections', language: 'cpp')

subdir('libfilter')
subdir('tools')
subdir('man')
subdir('tests')
