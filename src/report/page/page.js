'use strict';
// In the order of `Verdict`, which is also from best to worst but for the skips.
const VERDICTS = ['pass', 'skip', 'known', 'fixed', 'flaky', 'failed'];
const TYPES = ['char', 'uchar', 'short', 'ushort', 'int', 'uint', 'long', 'ulong', 'half', 'float', 'double'];
const WIDTHS = [1, 2, 3, 4, 8, 16];
const TYPED = new RegExp(`^(${TYPES.join('|')})(\\d*)(?:_|$)`);
// The page grows with the built-ins and with these limits, never with the cases.
const MOST_ROWS = 400;
const DETAILS_AT_ONCE = 100;

function toCase([name, family, verdict, status, message, note, accuracy, output, rerun, reproducer, bug, cause, unlisted]) {
  const slash = name.indexOf('/');
  const typed = slash < 0 ? null : TYPED.exec(name.slice(name.lastIndexOf('/') + 1));
  // The first argument may be a scalar beside vectors, and a load's width stands in the built-in's name.
  const digits = typed && name.slice(slash).match(/(?<=char|short|int|long|half|float|double|vload|vstore)\d+/);
  const column = typed ? TYPES.indexOf(typed[1]) * WIDTHS.length + Math.max(0, WIDTHS.indexOf(Number(digits?.[0]))) : -1;
  const group = slash < 0 ? 'pairs' : name.slice(0, slash);
  // A passing case's message is a remark on its accuracy, which would only get in the way of a search.
  const words = [status, VERDICTS[verdict], status === 'pass' ? '' : message, note && `note ${note}`, bug].join('\n').toLowerCase();
  return {name, family, group, column, verdict, status, message, note, accuracy, output, rerun, reproducer, bug, cause, unlisted, words, lower: name.toLowerCase()};
}

const cases = JSON.parse(document.getElementById('results').textContent).map(toCase);
// In a group that is not named by types, `long_name` only looks like one.
for (const members of Map.groupBy(cases, each => each.group).values()) {
  if (members.filter(each => each.column >= 0).length < members.length / 2) members.forEach(each => (each.column = -1));
}

// The address holds all that is chosen, so that a link, a reload and the Back button show the same.
const chosen = key => new URLSearchParams(location.hash.slice(1)).get(key) ?? '';

function addressWith(changes) {
  const choices = Object.entries({search: chosen('search'), hide: chosen('hide'), ...changes}).filter(([, value]) => value);
  return `#${new URLSearchParams(choices)}`.replaceAll('%2F', '/');
}

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const badness = each => (VERDICTS[each.verdict] === 'skip' ? -1 : each.verdict);
const worstOf = list => list.reduce((worst, each) => (badness(each) > badness(worst) ? each : worst));
const worstFirst = list => list.toSorted((a, b) => badness(b) - badness(a));
const mark = each => element('i', `mark ${VERDICTS[each.verdict]}`);
const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

const link = (changes, ...children) => Object.assign(element('a', '', ...children), {href: addressWith(changes)});

const details = document.getElementById('details');
// The cases behind each button of the grids, by its title.
const casesOfCell = new Map();
// Where the keyboard was before it went to the details.
let lastSelected = null;

function selects(node, title, list) {
  casesOfCell.set(title, list);
  node.title = node.ariaLabel = `${title}: ${counted(list.length, 'case')}, ${VERDICTS[worstOf(list).verdict]}`;
  node.onclick = () => {
    history.pushState(null, '', addressWith(list.length === 1 ? {case: list[0].name} : {cell: title}));
    drawDetails();
    lastSelected = node;
    details.focus();
  };
  return node;
}

// Tab goes from row to row, and the arrow keys from cell to cell.
function cell(verdict, title, list) {
  return selects(Object.assign(element('button', VERDICTS[verdict]), {tabIndex: -1}), title, list);
}

const buttonsIn = row => [...row?.querySelectorAll('button') ?? []];

function neighbour(button, key) {
  const row = button.closest('.row');
  const along = {ArrowLeft: -1, ArrowRight: 1}[key];
  if (along) return buttonsIn(row)[buttonsIn(row).indexOf(button) + along];
  const distance = other => Math.abs(other.getBoundingClientRect().x - button.getBoundingClientRect().x);
  const next = buttonsIn(key === 'ArrowUp' ? row.previousElementSibling : row.nextElementSibling);
  return next.sort((a, b) => distance(a) - distance(b))[0];
}

document.onkeydown = event => {
  if (event.key === 'Escape' && details.contains(event.target)) lastSelected?.focus();
  // With Alt, the arrow keys go through the browser's history.
  if (!event.key.startsWith('Arrow') || event.altKey || !event.target.closest('.row')) return;
  event.preventDefault();
  neighbour(event.target, event.key)?.focus();
};

// A pass above its bound was allowed more at that input, as where terms cancel, so its share is not known.
function shareOfBound(each) {
  const share = each.status === 'pass' && each.accuracy ? each.accuracy[0] / each.accuracy[1] : NaN;
  return share <= 1 ? share : NaN;
}

function describeAccuracy(each) {
  const [error, bound, unit, input] = each.accuracy;
  const line = element('div', 'faint', `largest error ${error} ${unit}, ${bound === null ? 'no bound' : `bound ${bound}`}`);
  const share = shareOfBound(each);
  if (share >= 0) line.prepend(Object.assign(element('meter'), {value: share, low: 0.8, high: 1, optimum: 0}));
  if (Number(bound) > 0 && Number(error) > Number(bound)) line.append(', which is wider at this input');
  if (input) line.append(element('pre', '', `at ${input}`));
  return line;
}

function describeCase(each) {
  const verdict = VERDICTS[each.verdict];
  const word = verdict === each.status || verdict === 'failed' ? each.status : `${each.status}, ${verdict}`;
  const article = element('article', '', mark(each), link({case: each.name}, element('span', 'name', each.name)), ' ', element('span', 'faint', word));
  if (each.message) article.append(element('pre', '', each.message));
  if (each.note) article.append(element('pre', '', `note: ${each.note}`));
  if (each.cause) article.append(element('pre', '', `cause: ${each.cause}`));
  if (each.unlisted) article.append(element('pre', '', `the baseline lists it, but not with: ${each.unlisted}`));
  if (each.alike?.length > 1) article.append(link({view: each.view, like: each.name}, `${counted(each.alike.length, 'case')} like this`));
  // A failing case may be well within its bound on most inputs, which must not look like health.
  if (each.accuracy && each.status === 'pass') article.append(describeAccuracy(each));
  if (each.output) article.append(element('pre', 'faint', each.output));
  if (each.reproducer) article.append(element('pre', '', `reproducer: ${each.reproducer}`));
  if (each.rerun) {
    const command = Object.assign(element('pre', 'rerun faint', each.rerun), {tabIndex: 0});
    command.onfocus = () => getSelection().selectAllChildren(command);
    article.append(command);
  }
  return article;
}

function showDetails(title, list) {
  details.replaceChildren(element('h2', '', title));
  appendDetails(list);
  details.scrollTop = 0;
}

function appendDetails(list) {
  const articles = list.slice(0, DETAILS_AT_ONCE).map(describeCase);
  details.append(...articles);
  if (list.length > articles.length) {
    const more = element('button', 'more', `Show more (${list.length - articles.length} left)`);
    more.onclick = () => {
      appendDetails(list.slice(articles.length))[0].querySelector('a').focus();
      more.remove();
    };
    details.append(more);
  }
  return articles;
}

function typeCells(family, byColumn, type) {
  return element('span', 'cells', ...WIDTHS.map((width, index) => {
    const list = byColumn.get(type * WIDTHS.length + index);
    if (!list) return element('i');
    return cell(worstOf(list).verdict, `${family} ${TYPES[type]}${width > 1 ? width : ''}`, list);
  }));
}

// For the cases that have no type and width, such as those of images.
function verdictBar(family, list) {
  const parts = [...Map.groupBy(list, each => each.verdict)].sort(([a], [b]) => b - a).map(([verdict, part]) => {
    const node = cell(verdict, `${family} ${VERDICTS[verdict]}`, part);
    node.style.flex = part.length;
    return node;
  });
  return element('span', 'bar', ...parts);
}

function gridRows(group, families, list) {
  const byType = Map.groupBy(list.filter(each => each.column >= 0), each => Math.floor(each.column / WIDTHS.length));
  // Types that few rows have go last, or a narrow window would show only their empty columns.
  const isRare = type => new Set(byType.get(type).map(each => each.family)).size < families.length / 4;
  const types = [...byType.keys()].sort((a, b) => isRare(a) - isRare(b) || a - b);
  const rows = families.map(([family, members]) => {
    const byColumn = Map.groupBy(members, each => each.column);
    const label = selects(element('button', '', family.slice(group.length + 1) || family), family, members);
    const row = element('div', 'row', label, ...types.map(type => typeCells(family, byColumn, type)));
    if (byColumn.has(-1)) row.append(verdictBar(family, byColumn.get(-1)), element('span', 'faint', counted(byColumn.get(-1).length, 'case')));
    return row;
  });
  const head = element('div', 'row head', element('span', '', `widths ${WIDTHS.join(' ')}`), ...types.map(type => element('span', 'type', TYPES[type])));
  return types.length > 0 ? [head, ...rows] : rows;
}

function groupSection(group, list) {
  const all = [...Map.groupBy(list, each => each.family)];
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
  if (!/[*?]/.test(query)) return each => each.lower.includes(query) || each.words.includes(query);
  const glob = new RegExp(`^${query.replace(/[.+^${}()|[\]\\]/g, '\\$&').replace(/\*+/g, '.*').replaceAll('?', '.')}$`);
  return each => glob.test(each.lower);
}

const oneOfEach = (list, keyOf) => [...Map.groupBy(list, keyOf).values()].map(alike => ({...worstOf(alike), alike}));

// What the details show while no cell is chosen.
const VIEWS = {
  failures: ['One failure of each cause', list => worstFirst(oneOfEach(list.filter(each => each.bug), each => each.bug))],
  bound: ['Passes nearest their bound', list => {
    const ranked = list.filter(each => shareOfBound(each) > 0).sort((a, b) => shareOfBound(b) - shareOfBound(a));
    return [...Map.groupBy(ranked, each => each.family).values()].map(([nearest]) => nearest);
  }],
  notes: ['Notes', list => oneOfEach(list.filter(each => each.note), each => each.family)],
  skips: ['Reasons for skips', list => oneOfEach(list.filter(each => each.status === 'skip'), each => each.message)
      .sort((a, b) => b.alike.length - a.alike.length)],
};

const query = () => chosen('search').trim().toLowerCase();
// The cases that the search and the boxes leave, and the address that chose them.
let filtered = {};

function drawGrids() {
  const hidden = chosen('hide').split(',');
  if (search.value !== chosen('search')) search.value = chosen('search');
  for (const box of boxes) box.checked = !hidden.includes(box.name);
  document.getElementById('views').replaceChildren(...Object.entries(VIEWS).map(([view, [title]]) => link({view}, title)));

  const matches = matcherFor(query());
  const list = cases.filter(each => !hidden.includes(VERDICTS[each.verdict]) && matches(each));
  filtered = {list, address: addressWith({})};
  casesOfCell.clear();
  const groups = [...Map.groupBy(list, each => each.group)].sort(([, a], [, b]) => badness(worstOf(b)) - badness(worstOf(a)));
  document.getElementById('grids').replaceChildren(...groups.map(([group, members]) => groupSection(group, members)));
}

function showView(view) {
  const [title, select] = VIEWS[view];
  const entries = select(filtered.list).map(each => ({...each, view}));
  const alike = entries.find(each => each.name === chosen('like'))?.alike;
  if (alike) return showDetails(`${counted(alike.length, 'case')} like ${chosen('like')}`, worstFirst(alike));
  showDetails(entries.length > 0 ? title : `${title}: none`, entries);
}

function drawDetails() {
  const {list} = filtered;
  if (casesOfCell.has(chosen('cell'))) return showDetails(chosen('cell'), worstFirst(casesOfCell.get(chosen('cell'))));
  if (Object.hasOwn(VIEWS, chosen('view'))) return showView(chosen('view'));
  const named = cases.find(each => (chosen('case') ? each.name === chosen('case') : each.lower === query()));
  if (named) return showDetails('1 case', [named]);
  if (chosen('case')) return showDetails(`This run has no case ${chosen('case')}`, []);
  if (!query() && list.some(each => each.bug)) return showView('failures');
  showDetails(list.length > 0 ? counted(list.length, 'case') : 'Nothing matches', worstFirst(list));
}

// The grids stay while their filter does, so that following a link keeps the reader's place in them.
function draw() {
  if (filtered.address !== addressWith({})) drawGrids();
  drawDetails();
}

function choose(changes) {
  history.replaceState(null, '', addressWith({view: chosen('view'), ...changes}));
  draw();
}

const search = document.getElementById('search');
search.oninput = () => choose({search: search.value});
const byVerdict = Map.groupBy(cases, each => each.verdict);
const boxes = [...VERDICTS.entries()].reverse().filter(([verdict, name]) => byVerdict.has(verdict) || name === 'failed').map(([verdict, name]) => {
  const box = Object.assign(element('input'), {type: 'checkbox', name, autocomplete: 'off'});
  box.onchange = () => choose({hide: boxes.filter(each => !each.checked).map(each => each.name).join()});
  const count = byVerdict.get(verdict)?.length ?? 0;
  document.getElementById('verdicts').append(element('label', '', box, ' ', mark({verdict}), `${count.toLocaleString('en')} ${name}`));
  return box;
});
window.onpopstate = () => {
  draw();
  details.focus();
};
draw();
