wanted = get_option('tests')
test_libraries = [
  dependency('gtest_main', required: wanted, disabler: true),
  cpp.find_library('rapidcheck', has_headers: 'rapidcheck.h', required: wanted, disabler: true),
]

unit_tests = executable(
  'unit_tests',
  'unit/api_test.cpp',
  'unit/csv_test.cpp',
  'unit/decimal_test.cpp',
  'unit/demand_test.cpp',
  'unit/driver_test.cpp',
  'unit/filter_state_test.cpp',
  'unit/fake_job_world.cpp',
  'unit/flow_test.cpp',
  'unit/grouper_test.cpp',
  'unit/job_file_test.cpp',
  'unit/json_test.cpp',
  'unit/lines_test.cpp',
  'unit/part_test.cpp',
  'unit/pipeline_syntax_test.cpp',
  'unit/program_test.cpp',
  'unit/property.cpp',
  'unit/reading_test.cpp',
  'unit/records.cpp',
  'unit/repository_test.cpp',
  'unit/resume_test.cpp',
  'unit/restart_test.cpp',
  'unit/round_trip_test.cpp',
  'unit/sorter_test.cpp',
  'unit/stream_test.cpp',
  'unit/text_test.cpp',
  cpp_pch: precompiled,
  dependencies: [libfilter, jobs] + test_libraries,
  # What is tested is optimised; optimising the tests themselves only makes the build longer.
  override_options: ['optimization=0'],
)
shared_module(
  'faults',
  'faults/preload.cpp',
  dependencies: dependency('dl', required: wanted, disabler: true),
)
test('unit', unit_tests, protocol: 'gtest', timeout: 120)

executable('bench_chains', 'bench/chains.cpp', dependencies: libfilter, build_by_default: false)
executable('bench_serial', 'bench/serial.cpp', dependencies: libfilter, build_by_default: false)

if get_option('b_sanitize') == 'thread'
  executable(
    'thread_tests',
    'unit/driver_test.cpp',
    'unit/grouper_test.cpp',
    'unit/property.cpp',
    'unit/records.cpp',
    'unit/restart_test.cpp',
    'unit/stream_test.cpp',
    cpp_pch: precompiled,
    dependencies: [libfilter] + test_libraries,
  )
endif
if get_option('fuzzers')
  subdir('fuzz')
endif

# Never built: it tells clang-tidy how to read the sources that only other builds compile.
static_library(
  'linted',
  '../examples/primes/primes_only.cpp',
  'fuzz/csv.cpp',
  'fuzz/expression.cpp',
  'fuzz/harness.cpp',
  'fuzz/json.cpp',
  'fuzz/pipeline.cpp',
  'fuzz/stream.cpp',
  'fuzz/xml.cpp',
  dependencies: libfilter,
  build_by_default: false,
)
