each_tool = []
foreach name : hosted_names
  each_tool += 'SLUICE_ONE(@0@)'.format(name)
endforeach
# A library of its own, so that a new tool recompiles one file.
hosting = static_library(
  'hosting',
  'hosted_tools.cpp',
  cpp_args: '-DSLUICE_EACH_TOOL=' + ' '.join(each_tool),
  link_with: descriptors,
  dependencies: libfilter,
)

job_sources = files(
  'display/display.cpp',
  'display/live_lines.cpp',
  'explain.cpp',
  'file/job_file.cpp',
  'file/parameters.cpp',
  'file/readiness.cpp',
  'file/setting.cpp',
  'file/step_settings.cpp',
  'file/transitions.cpp',
  'flow/commands.cpp',
  'flow/parallel.cpp',
  'flow/sequence.cpp',
  'flow/state.cpp',
  'flow/visit.cpp',
  'forget_mark.cpp',
  'job_run.cpp',
  'pipeline_run.cpp',
  'placement.cpp',
  'skip_ledger.cpp',
  'steps/inbox.cpp',
  'steps/passed_values.cpp',
  'steps/process_runner.cpp',
  'steps/serve_step.cpp',
  'steps/signals.cpp',
  'steps/step_channel.cpp',
  'steps/step_process.cpp',
  'steps/tasklet.cpp',
  'visit_supervisor.cpp',
)
subdir('admin')
subdir('store')
job_sources += admin_sources + store_sources
job_libraries = [
  libfilter,
  dependency('tomlplusplus', include_type: 'system'),
  dependency('dl'),
  services['postgres'],
]

# Linked whole, so that the linker has these functions before it comes to libpq.
late_libpq = static_library('late_libpq', 'late_libpq.cpp', gnu_symbol_visibility: 'hidden', dependencies: job_libraries)

jobs = declare_dependency(
  link_whole: late_libpq,
  link_with: static_library('jobs', job_sources, cpp_pch: precompiled, link_with: hosting, dependencies: job_libraries),
  dependencies: job_libraries,
)
