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
# Named first, or a member of std::string that Boost needs is taken from any object of ours that has a copy, and
# that object's libraries are then loaded by every tool.
if cpp.get_define('__GLIBCXX__', prefix: '#include <cstddef>') != ''
  add_project_link_arguments('-Wl,--push-state,--no-as-needed,-lstdc++,--pop-state', language: 'cpp')
endif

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
