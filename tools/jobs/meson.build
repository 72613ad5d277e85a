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
  'explain.cpp',
  'pipeline_run.cpp',
  'placement.cpp',
  'skip_ledger.cpp',
  'visit_supervisor.cpp',
)
job_libraries = [
  libfilter,
]

jobs = declare_dependency(
  link_with: static_library('jobs', job_sources, link_with: hosting, dependencies: job_libraries),
  dependencies: job_libraries,
)
