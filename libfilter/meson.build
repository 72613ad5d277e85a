# Each shared library costs every run of every tool about 0.2 ms, so the small ones are linked in where
# the system has them in that form.
dependencies = [
  dependency('threads'),
  dependency('boost', modules: ['program_options'], static: true, include_type: 'system'),
  dependency('fmt'),
  dependency('libdeflate', static: true),
  dependency('libisal'),
  dependency('libutf8proc', static: true),
  dependency('libzstd', static: true),
  dependency('nettle', static: true),
  dependency('re2', static: true),
  dependency('simdjson'),
  declare_dependency(dependencies: cpp.find_library('date-tz'), compile_args: '-DUSE_OS_TZDB=1'),
]
# Boost.Process is header-only before 1.86.
if dependency('boost').version().version_compare('>=1.86')
  dependencies += dependency('boost', modules: ['process'], static: true, include_type: 'system')
endif
foreach header : ['fast_float/fast_float.h', 'hwy/highway.h', 'xxhash.h']
  cpp.has_header(header, required: true)
endforeach

kernel_targets = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  kernel_targets += {
    'sse4': ['-msse4.2', '-mpopcnt', '-mpclmul', '-maes'],
    'avx2': ['-march=haswell', '-maes'],
  }
endif
kernels = []
foreach target, flags : kernel_targets
  kernels += static_library(
    'kernels_' + target,
    'formats/simd/kernels.cpp',
    cpp_args: flags + ['-O3', '-DSLUICE_KERNELS=@0@_kernels'.format(target)],
    include_directories: root,
  )
endforeach

configure_file(input: 'version.hpp.in', output: 'version.hpp', configuration: {'version': meson.project_version()})

sources = files(
  'base/arena.cpp',
  'base/error.cpp',
  'base/lines.cpp',
  'base/suggest.cpp',
  'base/unicode.cpp',
  'base/utf8_check.cpp',
  'cli/arguments.cpp',
  'cli/main.cpp',
  'cli/progress.cpp',
  'cli/source_options.cpp',
  'cli/tool.cpp',
  'driver/batch_source.cpp',
  'driver/pass.cpp',
  'driver/run.cpp',
  'driver/skips.cpp',
  'driver/turnstiles.cpp',
  'expr/across_records.cpp',
  'expr/binder.cpp',
  'expr/expression.cpp',
  'expr/functions/arithmetic.cpp',
  'expr/functions/comparison.cpp',
  'expr/functions/control.cpp',
  'expr/functions/format.cpp',
  'expr/functions/nested.cpp',
  'expr/functions/regex.cpp',
  'expr/functions/sum.cpp',
  'expr/functions/text.cpp',
  'expr/functions/time.cpp',
  'expr/functions/types.cpp',
  'expr/lexer.cpp',
  'expr/node.cpp',
  'expr/operands.cpp',
  'expr/syntax.cpp',
  'formats/csv/csv_encoder.cpp',
  'formats/csv/csv_source.cpp',
  'formats/csv/layout.cpp',
  'formats/csv/parser.cpp',
  'formats/csv/rows.cpp',
  'formats/document.cpp',
  'formats/field_gatherer.cpp',
  'formats/file_sink.cpp',
  'formats/json/block_parser.cpp',
  'formats/json/json_encoder.cpp',
  'formats/json/json_source.cpp',
  'formats/json/splitter.cpp',
  'formats/open_sink.cpp',
  'formats/open_source.cpp',
  'formats/rec/pipe_sink.cpp',
  'formats/rec/rec_encoder.cpp',
  'formats/rec/rec_source.cpp',
  'formats/rec/spool.cpp',
  'formats/simd/dispatch.cpp',
  'formats/table/layout.cpp',
  'formats/table/table_encoder.cpp',
  'formats/table/terminal_sink.cpp',
  'formats/text_source.cpp',
  'io/buffer.cpp',
  'io/compression.cpp',
  'io/descriptor.cpp',
  'io/input.cpp',
  'io/output.cpp',
  'io/reader.cpp',
  'ops/key_table.cpp',
  'ops/keys.cpp',
  'process/child.cpp',
  'process/pipeline.cpp',
  'process/pipeline_sink.cpp',
  'process/pipeline_source.cpp',
  'process/pipeline_syntax.cpp',
  'process/program.cpp',
  'record/batch.cpp',
  'record/builder.cpp',
  'record/column.cpp',
  'record/compare.cpp',
  'record/dates.cpp',
  'record/decimal.cpp',
  'record/field.cpp',
  'record/json_text.cpp',
  'record/json_tokens.cpp',
  'record/numbers.cpp',
  'record/reading.cpp',
  'record/sample.cpp',
  'record/value.cpp',
  'stages/assign.cpp',
  'stages/cut.cpp',
  'stages/head.cpp',
  'stages/map.cpp',
  'stages/tee.cpp',
  'stages/where.cpp',
  'stages/window.cpp',
  'stream/frame.cpp',
  'stream/frame_reader.cpp',
  'stream/lane.cpp',
)

libfilter = declare_dependency(
  link_with: static_library('filter', sources, link_whole: kernels, dependencies: dependencies, include_directories: root),
  dependencies: dependencies,
  include_directories: root,
)
