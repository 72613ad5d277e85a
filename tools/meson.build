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

# The C++ library is named first, or a member of std::string that Boost needs is taken from any object of ours that
# has a copy, and that object's libraries are then loaded by every tool.
is_gnu_library = cpp.get_define('__GLIBCXX__', prefix: '#include <cstddef>') != ''
shared_runtime = is_gnu_library ? ['-Wl,--push-state,--no-as-needed,-lstdc++,--pop-state'] : []
# Loading it takes a third of a small run, so it is linked in, except beside shared libraries that load it anyway.
runtime = shared_runtime
fmt_inside = []
if fmt.version().version_compare('<10') and get_option('b_sanitize') == 'none'
  fmt_inside = static_library('fmt_inside', 'fmt_inside.cpp', dependencies: fmt)
  linked_in = ['-Wl,-l:libstdc++.a', '-static-libstdc++', '-static-libgcc']
  if is_gnu_library and cpp.has_multi_link_arguments(linked_in)
    runtime = linked_in
  endif
endif
beside_shared = ['fjob', 'fjoin', 'frun', 'jsonsrc']

tools = []
foreach path, extra : tool_table
  name = path.split('/')[1]
  tools += executable(
    name,
    name in hosted_names ? [] : path + '.cpp',
    name == 'frun' ? 'jobs/main.cpp' : 'main.cpp',
    cpp_args: '-DSLUICE_TOOL=@0@_tool'.format(name),
    link_with: descriptors,
    link_whole: fmt_inside,
    link_args: name in beside_shared ? shared_runtime : runtime,
    dependencies: [libfilter] + extra,
    install: true,
  )
endforeach
alias_target('tools', tools)

subdir('completions')
