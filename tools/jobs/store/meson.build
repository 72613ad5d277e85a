store_sources = files(
  'columns.cpp',
  'execution.cpp',
  'history.cpp',
  'instances.cpp',
  'outline.cpp',
  'passwords.cpp',
  'postgres_session.cpp',
  'receipts.cpp',
  'schema.cpp',
  'sqlite_session.cpp',
  'tenure.cpp',
)
