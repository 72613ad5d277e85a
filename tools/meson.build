subdir('services')

# Each tool, with the libraries that it needs beyond libfilter.
tool_table = {
  'sources/csvsrc': [],
  'sources/jsonsrc': [],
  'sources/pgsrc': [services['postgres']],
  'sources/sqlitesrc': [],
  'sources/linesrc': [],
  'sources/xmlsrc': [],
  'filters/fcut': [],
  'filters/ffilter': [],
  'filters/fgzip': [],
  'filters/fhead': [],
  'filters/fmap': [],
  'filters/fsample': [],
  'filters/ftail': [],
  'filters/fgroup': [],
  'filters/fjoin': [],
  'filters/fpar': [],
  'filters/fpivot': [],
  'filters/fremote': [services['remote']],
  'filters/fsort': [],
  'filters/fstats': [],
  'filters/funiq': [],
  'filters/ftee': [],
  'filters/funnest': [],
  'filters/fvalidate': [],
  'filters/fzstd': [],
  'sinks/fplot': [],
  'sinks/fsink': [],
  'sinks/mailsink': [services['mail']],
  'sinks/pgsink': [services['postgres']],
  'sinks/sqlitesink': [],
}

# Those that need nothing more can also be passive stages, inside frun.
hosted_names = []
hosted_sources = []
foreach path, extra : tool_table
  if extra.length() == 0
    hosted_names += path.split('/')[1]
    hosted_sources += path + '.cpp'
  endif
endforeach
descriptors = static_library('descriptors', hosted_sources, cpp_pch: precompiled, dependencies: libfilter)

subdir('jobs')
tool_table += {
  'jobs/fjob': [jobs],
  'jobs/frun': [jobs],
  'jobs/fworker': [services['remote']],
}

tools = []
foreach path, extra : tool_table
  name = path.split('/')[1]
  tools += executable(
    name,
    name in hosted_names ? [] : path + '.cpp',
    name == 'frun' ? 'jobs/main.cpp' : 'main.cpp',
    cpp_args: '-DSLUICE_TOOL=@0@_tool'.format(name),
    link_with: descriptors,
    dependencies: [libfilter] + extra,
    install: true,
  )
endforeach
alias_target('tools', tools)

subdir('completions')
