admin_sources = files(
  'flow_picture.cpp',
  'graph.cpp',
  'listings.cpp',
  'report.cpp',
  'restart.cpp',
  'schedule.cpp',
  'when.cpp',
)
