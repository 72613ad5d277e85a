#pragma once

namespace filter {

// A status is a class, which sets --tone. A flow is a grid: boxes in its first column, jumps in its second.
inline constexpr const char* report_style = R"css(
:root { color-scheme: light dark; --page: #fff; --ink: #1c2128; --dim: #5c6570; --rule: #d5dae0;
  --well: #f4f6f8; --good: #1a7f37; --bad: #cf222e; --held: #9a6700; --busy: #0969da }
@media (prefers-color-scheme: dark) { :root { --page: #12161c; --ink: #e4e9ef; --dim: #9aa4af;
  --rule: #39414b; --well: #1c222a; --good: #4ac26b; --bad: #ff7b72; --held: #d4a72c; --busy: #58a6ff } }
* { box-sizing: border-box }
body { font: 15px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--page);
  max-width: 62rem; margin: 0 auto; padding: 1.5rem 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.6rem; margin: 0 0 .75rem }
h2 { font-size: 1.1rem; margin: 2rem 0 .6rem }
small, dt, th, .aside { color: var(--dim); font-weight: normal }
dl { display: grid; grid-template-columns: fit-content(40%) 1fr; gap: .15rem 1.25rem; margin: 0 }
dt { overflow-wrap: break-word } dd { margin: 0; white-space: pre-wrap }
pre { white-space: pre-wrap; font-size: .85rem; background: var(--well); margin: .25rem 0 .75rem;
  padding: .6rem .8rem; border-left: 3px solid var(--bad) }
.step { --tone: var(--rule) }
.COMPLETED { --tone: var(--good) } .FAILED { --tone: var(--bad) }
.STOPPED, .STOPPING, .ABANDONED { --tone: var(--held) } .STARTING, .STARTED { --tone: var(--busy) }
.status { color: var(--tone); font-size: .85em; font-weight: 600; white-space: nowrap }

.flow { display: grid; grid-template-columns: minmax(0, 1fr) auto; row-gap: 22px }
.split { display: flex; flex-wrap: wrap; gap: 10px; align-items: flex-start }
.split > .step { flex: 1 1 13rem; min-width: 0 }
.step { grid-column: 1; min-height: 40px; padding: 8px 10px; border: 1px solid var(--rule);
  border-left: 4px solid var(--tone); border-radius: 6px; background: var(--page) }
.step:has(> div) { background: var(--well) }
.step > div { margin-top: 8px }
.step > p { display: flex; flex-wrap: wrap; gap: 2px 10px; align-items: baseline; margin: 0 }
.exit { font-size: .8rem; margin-top: 3px; padding: 0 8px; border: 1px solid var(--rule); border-radius: 10px }
.down, .jump { position: relative; border: 0 solid var(--dim) }
.down::after, .jump::after { content: ""; position: absolute; border: 5px solid transparent }
.down { grid-column: 1; place-self: end center; height: 18px; margin-bottom: -18px; border-left-width: 2px }
.down::after { left: -6px; bottom: -9px; border-top: 8px solid var(--dim) }
.jump { grid-column: 2; width: calc(8px + var(--lane) * 10px); border-width: 2px 2px 2px 0;
  border-radius: 0 8px 8px 0; margin: 28px 0 -36px 4px }
.jump::after { left: -9px; bottom: -6px; border-right: 8px solid var(--dim) }
.back { margin: 12px 0 -52px 4px } .back::after { top: -6px; bottom: auto }
.self { height: 18px; margin-bottom: 0 }

.timeline { display: grid; grid-template-columns: fit-content(35%) 1fr max-content; gap: 3px 10px;
  align-items: center; font-size: .85rem }
.track { position: relative; height: 14px; background: var(--well) }
.track > i { position: absolute; top: 0; bottom: 0; min-width: 3px; border-radius: 2px; background: var(--tone) }
.axis { display: flex; justify-content: space-between; color: var(--dim); grid-column: 2 }
.timeline > small { text-align: right }

.wide { overflow-x: auto }
table { border-collapse: collapse; width: 100%; font-size: .9rem; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .6rem; border-bottom: 1px solid var(--rule); text-align: left; white-space: nowrap }
tr > :first-child { padding-left: 0 } tr > :nth-child(n + 3) { text-align: right }
)css";

}  // namespace filter
