# Each tool prints its own, from the declarations that also parse its options.
if not meson.can_run_host_binaries()
  subdir_done()
endif

# For each shell, the name of a tool's file, and where the shell looks for it.
shells = {
  'bash': ['@0@.bash', 'bash-completion/completions'],
  'zsh': ['_@0@', 'zsh/site-functions'],
  'fish': ['@0@.fish', 'fish/vendor_completions.d'],
}
foreach tool : tools
  foreach shell, place : shells
    custom_target(
      output: place[0].format(tool.name()),
      command: [tool, '--completions', shell],
      capture: true,
      install: true,
      install_dir: get_option('datadir') / place[1],
      install_tag: 'runtime',
    )
  endforeach
endforeach
