export const STYLE = `
:root { color-scheme: light dark; --page: #f6f6f3; --card: #fff; --ink: #1c2128; --dim: #5d6672; --rule: #e4e5e2;
  --red: #c0392b; --green: #1a7f55; --amber: #9a6700; --tone: #7c93ad; --ins: #d6f3df; --del: #fde0dd }
@media (prefers-color-scheme: dark) { :root { --page: #12151a; --card: #1b2027; --ink: #e6e9ed; --dim: #9aa4b1;
  --rule: #2d343e; --red: #f47f72; --green: #4cc38a; --amber: #e0b04a; --ins: #17402b; --del: #4d2320 } }
* { box-sizing: border-box; margin: 0 }
body { background: var(--page); color: var(--ink); font: 16px/1.5 system-ui, sans-serif }
main { max-width: 58rem; margin: auto; padding: clamp(.75rem, 3vw, 2.5rem); display: grid; gap: 1rem;
  grid-template-columns: minmax(0, 1fr); overflow-wrap: anywhere }
.over { --tone: var(--red) } .passed { --tone: var(--green) } .warning { --tone: var(--amber) }
header, section, .flaws li { background: var(--card); border: 1px solid var(--rule); border-radius: 10px;
  padding: clamp(1rem, 3vw, 1.6rem) }
header { border-top: 6px solid var(--tone) }
h1 { color: var(--tone); font-size: clamp(1.4rem, 4.5vw, 2rem); line-height: 1.2; margin: .4rem 0 .6rem }
h2 { font-size: 1.2rem } h3 { font-size: 1rem } section h3 { margin: 1.4rem 0 .5rem }
.note, small { color: var(--dim); font-weight: 400 } .note { font-size: .9rem }
.flaws { display: grid; gap: .75rem; grid-template-columns: repeat(auto-fit, minmax(min(19rem, 100%), 1fr)); padding: 0 }
.flaws:empty { display: none }
.flaws li { list-style: none; padding: .8rem 1rem; border-left: 4px solid var(--tone) }
.flaws h3, summary { display: flex; justify-content: space-between; align-items: baseline; gap: .75rem }
.flaws span { color: var(--tone); font-size: .72rem; text-transform: uppercase; white-space: nowrap }
.flaws p { font-size: .88rem; color: var(--dim); margin-top: .25rem }
figure { margin: 1.2rem 0 } figcaption { font-weight: 600; margin-bottom: .5rem } figcaption span { display: block }
.bar { display: grid; grid-template-columns: minmax(0, min(13rem, 40%)) minmax(0, 1fr) 2.8rem; gap: .6rem;
  align-items: center; font-size: .9rem; line-height: 1.2; margin: .35rem 0 }
.bar b { text-align: right; white-space: nowrap } .bar svg { width: 100%; height: 22px; fill: var(--tone) }
.bar .track { fill: var(--rule) } .bar line { stroke: var(--ink); stroke-width: 1.5 } .limit { stroke-dasharray: 3 2 }
.wide { overflow-x: auto; margin-top: .8rem } .chart svg { width: 100%; min-width: 32rem; height: auto }
table { width: 100%; border-collapse: collapse; font-size: .88rem; font-variant-numeric: tabular-nums }
th, td { padding: .45rem .6rem; text-align: right; white-space: nowrap; border-bottom: 1px solid var(--rule) }
th { color: var(--dim); font-weight: 600 } tr:last-child td { border: 0 }
tr > :first-child { text-align: left; padding-left: 0; position: sticky; left: 0; background: var(--card) }
details { border: 1px solid var(--rule); border-radius: 8px; margin-top: .5rem; font-size: .92rem }
summary { cursor: pointer; padding: .6rem .9rem } summary::before { content: "▸" } [open] summary::before { content: "▾" }
summary b { margin-left: auto; white-space: nowrap }
.problem { background: var(--page); padding: .7rem .9rem } details p { white-space: pre-wrap } ol { padding: 0 }
details li { display: flex; justify-content: space-between; gap: 1rem; padding: .55rem .9rem; border-top: 1px solid var(--rule) }
details small { white-space: pre; text-align: right }
ins { background: var(--ins); text-decoration: underline dotted } del { background: var(--del); color: var(--dim) }
@media (max-width: 40rem) { td small { display: block } th, td:first-child { white-space: normal; overflow-wrap: normal }
  details li { flex-direction: column; gap: 0 } }
`;
