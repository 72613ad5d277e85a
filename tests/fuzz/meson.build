harness = static_library('harness', 'harness.cpp', dependencies: libfilter)
fuzzers = []
foreach name : ['csv', 'expression', 'json', 'pipeline', 'stream', 'xml']
  fuzzers += executable(name, name + '.cpp', link_with: harness, link_args: '-fsanitize=fuzzer', dependencies: libfilter)
endforeach
alias_target('fuzzers', fuzzers)
