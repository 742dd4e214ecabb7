'use strict';
// In the order of `Verdict`, which is also from best to worst but for the skips.
const VERDICTS = ['pass', 'skip', 'known', 'fixed', 'flaky', 'failed'];
const TYPES = ['char', 'uchar', 'short', 'ushort', 'int', 'uint', 'long', 'ulong', 'half', 'float', 'double'];
const WIDTHS = [1, 2, 3, 4, 8, 16];
const TYPED = new RegExp(`^(${TYPES.join('|')})(\\d*)(?:_|$)`);
// The page grows with the built-ins and with these limits, never with the cases.
const MOST_ROWS = 400;
const MOST_DETAILS = 100;

function toCase([name, family, verdict, status, message, note, accuracy, output, rerun, reproducer, bug, unlisted]) {
  const slash = name.indexOf('/');
  const typed = slash < 0 ? null : TYPED.exec(name.slice(name.lastIndexOf('/') + 1));
  // The first argument may be a scalar beside vectors, and a load's width stands in the built-in's name.
  const digits = typed && name.slice(slash).match(/(?<=char|short|int|long|half|float|double|vload|vstore)\d+/);
  const column = typed ? TYPES.indexOf(typed[1]) * WIDTHS.length + Math.max(0, WIDTHS.indexOf(Number(digits?.[0]))) : -1;
  const group = slash < 0 ? 'pairs' : name.slice(0, slash);
  return {name, family, group, column, verdict, status, message, note, accuracy, output, rerun, reproducer, bug, unlisted, lower: name.toLowerCase()};
}

const cases = JSON.parse(document.getElementById('results').textContent).map(toCase);
const hidden = new Set();

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    groups.has(key) ? groups.get(key).push(item) : groups.set(key, [item]);
  }
  return groups;
}

const badness = each => (VERDICTS[each.verdict] === 'skip' ? -1 : each.verdict);
const worstOf = list => list.reduce((worst, each) => (badness(each) > badness(worst) ? each : worst));
const mark = each => element('i', `mark ${VERDICTS[each.verdict]}`);
const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

function selects(node, title, list) {
  node.title = `${title}: ${counted(list.length, 'case')}`;
  node.onclick = () => showDetails(title, list);
  return node;
}

function describeAccuracy([error, bound, unit, input]) {
  const line = element('div', 'faint', `largest error ${error} ${unit}, ${bound === null ? 'no bound' : `bound ${bound}`}`);
  if (Number(bound) > 0) {
    const share = Math.min(Number(error) / Number(bound), 1);
    line.prepend(Object.assign(element('meter'), {value: Number.isNaN(share) ? 1 : share, low: 0.8, high: 0.9999, optimum: 0}));
  }
  if (input) line.append(element('pre', '', `at ${input}`));
  return line;
}

function describeCase(each) {
  const verdict = VERDICTS[each.verdict];
  const word = verdict === each.status || verdict === 'failed' ? each.status : `${each.status}, ${verdict}`;
  const article = element('article', '', mark(each), element('span', 'name', each.name), ' ', element('span', 'faint', word));
  if (each.message) article.append(element('pre', '', each.message));
  if (each.note) article.append(element('pre', '', `note: ${each.note}`));
  if (each.bug) article.append(element('pre', '', `cause: ${each.bug}`));
  if (each.unlisted) article.append(element('pre', '', `the baseline lists it, but not with: ${each.unlisted}`));
  if (each.alike?.length > 1) article.append(selects(element('button', 'chip', `${counted(each.alike.length, 'case')} with this cause`), each.bug, each.alike));
  if (each.accuracy) article.append(describeAccuracy(each.accuracy));
  if (each.output) article.append(element('pre', 'faint', each.output));
  if (each.reproducer) article.append(element('pre', '', `reproducer: ${each.reproducer}`));
  if (each.rerun) article.append(element('pre', 'rerun faint', each.rerun));
  return article;
}

function showDetails(title, list) {
  const shown = [...list].sort((a, b) => badness(b) - badness(a)).slice(0, MOST_DETAILS);
  const panel = document.getElementById('details');
  panel.replaceChildren(element('h2', '', title), ...shown.map(describeCase));
  if (list.length > shown.length) panel.append(element('p', 'faint', `${list.length - shown.length} more; search to narrow them down.`));
  panel.scrollTop = 0;
}

function typeCells(family, byColumn, type) {
  return element('span', 'cells', ...WIDTHS.map((width, index) => {
    const list = byColumn.get(type * WIDTHS.length + index);
    if (!list) return element('i');
    return selects(element('i', VERDICTS[worstOf(list).verdict]), `${family} ${TYPES[type]}${width > 1 ? width : ''}`, list);
  }));
}

// For the cases that have no type and width, such as those of images.
function verdictBar(family, list) {
  const parts = [...groupBy(list, each => each.verdict)].sort(([a], [b]) => b - a).map(([verdict, part]) => {
    const node = selects(element('i', VERDICTS[verdict]), `${family} ${VERDICTS[verdict]}`, part);
    node.style.flex = part.length;
    return node;
  });
  return element('span', 'bar', ...parts);
}

function gridRows(group, families, list) {
  const types = [...new Set(list.filter(each => each.column >= 0).map(each => Math.floor(each.column / WIDTHS.length)))].sort((a, b) => a - b);
  const rows = families.map(([family, members]) => {
    const byColumn = groupBy(members, each => each.column);
    const label = selects(element('button', '', family.slice(group.length + 1) || family), family, members);
    const row = element('div', 'row', label, ...types.map(type => typeCells(family, byColumn, type)));
    if (byColumn.has(-1)) row.append(verdictBar(family, byColumn.get(-1)), element('span', 'faint', counted(byColumn.get(-1).length, 'case')));
    return row;
  });
  const head = element('div', 'row head', element('span', '', `widths ${WIDTHS.join(' ')}`), ...types.map(type => element('span', 'type', TYPES[type])));
  return types.length > 0 ? [head, ...rows] : rows;
}

function groupSection(group, list) {
  const all = [...groupBy(list, each => each.family)];
  // A cut must not hide a failure, so with too many the worst come first.
  if (all.length > MOST_ROWS) all.sort(([, a], [, b]) => badness(worstOf(b)) - badness(worstOf(a)));
  const families = all.slice(0, MOST_ROWS);
  const body = group === 'pairs'
      ? families.map(([name, members]) => selects(element('button', 'chip', mark(members[0]), name), name, members))
      : gridRows(group, families, list);
  const section = element('section', '', element('h2', '', `${group} `, element('span', 'faint', counted(list.length, 'case'))), ...body);
  if (all.length > families.length) section.append(element('p', 'faint', `${all.length - families.length} more; search to narrow them down.`));
  return section;
}

function matcherFor(query) {
  if (!/[*?]/.test(query)) return name => name.includes(query);
  const glob = new RegExp(`^${query.replace(/[.+^${}()|[\]\\]/g, '\\$&').replace(/\*+/g, '.*').replaceAll('?', '.')}$`);
  return name => glob.test(name);
}

function draw() {
  const query = document.getElementById('search').value.trim().toLowerCase();
  const matches = matcherFor(query);
  const list = cases.filter(each => !hidden.has(each.verdict) && matches(each.lower));
  const groups = [...groupBy(list, each => each.group)].sort(([, a], [, b]) => badness(worstOf(b)) - badness(worstOf(a)));
  document.getElementById('grids').replaceChildren(...groups.map(([group, members]) => groupSection(group, members)));

  const failing = [...groupBy(list.filter(each => each.rerun), each => each.bug).values()].map(alike => ({...worstOf(alike), alike}));
  if (query || failing.length === 0) {
    showDetails(list.length > 0 ? counted(list.length, 'case') : 'Nothing matches', list);
  } else {
    showDetails('One failure of each cause', failing);
  }
}

for (const [verdict, list] of [...groupBy(cases, each => each.verdict)].sort(([a], [b]) => b - a)) {
  const box = Object.assign(element('input'), {type: 'checkbox', checked: true});
  box.onchange = () => {
    box.checked ? hidden.delete(verdict) : hidden.add(verdict);
    draw();
  };
  document.getElementById('verdicts').append(element('label', '', box, ' ', mark(list[0]), `${list.length.toLocaleString('en')} ${VERDICTS[verdict]}`));
}
const search = document.getElementById('search');
search.value = new URLSearchParams(location.hash.slice(1)).get('search') ?? '';
search.oninput = draw;
draw();
