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
# Fetching a line for writing is harmless on the processors that lack it.
add_project_arguments(cpp.get_supported_arguments('-mprfchw'), language: 'cpp')
add_project_link_arguments('-Wl,--gc-sections', language: 'cpp')

# An ordinary build does without, as it must notice a missing #include, and ccache would not serve it.
precompiled = []
if get_option('b_sanitize') != 'none'
  precompiled = meson.current_source_dir() / 'tests/precompiled/common.hpp'
  add_project_arguments(cpp.get_supported_arguments('-fpch-instantiate-templates'), language: 'cpp')
endif
coverage = get_option('fuzzers') ? ['-fsanitize=fuzzer-no-link'] : []

subdir('libfilter')
subdir('tools')
subdir('man')
subdir('tests')
