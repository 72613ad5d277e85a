install_subdir('samples', install_dir: get_option('datadir') / 'sluice', install_tag: 'man')

# Every NAME.SECTION.md here becomes a manual page. The folder is listed when the build is configured, which
# adding a tool causes anyway; after adding only a page, run `meson setup --reconfigure`.
lowdown = find_program('lowdown', required: false)
if not lowdown.found()
  subdir_done()
endif

pages = []
foreach source : run_command('sh', '-c', 'ls *.[1-8].md', check: true).stdout().split()
  parts = source.split('.')
  pages += custom_target(
    input: source,
    output: '@BASENAME@',
    command: [lowdown, '-s', '-Tman', '--out-no-smarty', '-m', 'source=Sluice ' + meson.project_version(), '-o', '@OUTPUT@', '@INPUT@'],
    install: true,
    install_tag: 'man',
    install_dir: get_option('mandir') / 'man' + parts[-2],
  )
endforeach
alias_target('manual', pages)
