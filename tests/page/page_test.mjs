// The page of a test run, in a browser. It is made from a stored run, so no driver is needed.
//   node page_test.mjs UTEST_RUN
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import {mkdtempDisposableSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {after, afterEach, test} from 'node:test';
import {pathToFileURL} from 'node:url';

import {Browser} from './browser.mjs';

if (spawnSync('chromium', ['--version']).error) {
  console.log('needs chromium');
  process.exit(77);
}

const scratch = mkdtempDisposableSync(`${tmpdir()}/cruller-page-`);
const browser = await Browser.start(`${scratch.path}/profile`);
afterEach(() => assert.deepEqual(browser.errors.splice(0), []));
after(async () => {
  await browser.close();
  scratch.remove();
});

function pageOf(name, run) {
  const file = `${scratch.path}/${name}`;
  writeFileSync(`${file}.json`, JSON.stringify({format: 1, seed: 1, program: 'utest_run', device: {name: 'A device', driver: '1'}, ...run}));
  const {status, stderr} = spawnSync(process.argv[2], ['--merge', `${file}.json`, '--html', `${file}.html`]);
  assert.ok(status <= 1, String(stderr));
  return pathToFileURL(`${file}.html`).href;
}

const result = (name, status, more) => ({name, status, seconds: 0, message: '', ...more});
const error = ulps => ({accuracy: {max_error: ulps, bound: 4, error_unit: 'ulp'}});
const signOfZero = {message: 'got 0, required -0', cause: 'wrong value; results: sign of zero', ...error(1.5)};
const TYPES = ['char', 'uchar', 'short', 'ushort', 'int', 'uint', 'long', 'ulong', 'half', 'float', 'double'];

const troubled = pageOf('troubled', {
  cut_short: true,
  stopped_because: 'the device is wedged',
  not_run: ['image/a/b'],
  incidents: [{message: 'the worker died of SIGBUS'}],
  results: [
    result('math/cos/float', 'pass', error(1)),
    result('math/cos/half', 'skip', {message: 'needs cl_khr_fp16'}),
    result('math/exp/float', 'pass', error(3.9)),
    result('math/exp/half', 'skip', {message: 'needs cl_khr_fp16'}),
    result('math/fabs/float', 'pass', {note: 'a NaN keeps its sign'}),
    result('math/ldexp/float3_int', 'pass'),
    result('math/ldexp/float3_int3', 'crash', {cause: 'crash; ending: SIGSEGV'}),
    result('math/log/float', 'fail', {flaky: true, cause: 'wrong value'}),
    result('math/log/float2', 'fail', {known: true, listed_as: 'fail', cause: 'wrong value'}),
    result('math/log/float3', 'pass', {listed_as: 'fail', ...error(0.5)}),
    result('math/mad/float', 'pass', error(2048)),
    result('math/nan/uint', 'pass'),
    result('math/sinpi/float', 'fail', signOfZero),
    result('math/sinpi/float2', 'fail', signOfZero),
    result('my_pair', 'timeout', {message: '</script><b id=injected>', cause: 'hang'}),
    ...TYPES.map(type => result(`convert/cast/${type}`, 'pass')),
    ...Array.from({length: 150}, (_, number) => result(`image/read/case${number}`, 'pass')),
  ],
});

const textOf = selector => browser.call(wanted => document.querySelector(wanted).innerText, selector);
const listed = () => browser.call(() => [...document.querySelectorAll('#details .name')].map(node => node.textContent));
const address = () => browser.call(() => location.href);
const focused = () => browser.call(() => document.activeElement.title || document.activeElement.id || document.activeElement.textContent);
const go = code => browser.call(`() => new Promise(done => { addEventListener('popstate', () => done(), {once: true}); (${code})(); })`);

test('the header says what ran, also if nothing failed', async () => {
  const results = [result('a_pair', 'pass'), result('b_pair', 'skip', {held_back: true, listed_as: 'timeout'})];
  await browser.open(pageOf('quiet', {baseline: 'known.txt', selection: ['_pair'], results}));
  for (const words of [/Passed/, /0 failed/, /baseline known\.txt/, /selection _pair/, /1 known hang held back/]) assert.match(await textOf('header'), words);
});

test('incidents, an early end and each cause are shown at once, and as text', async () => {
  await browser.open(troubled);
  for (const words of [/Incident: the worker died of SIGBUS/, /cut short: the device is wedged/, /1 case did not run/]) assert.match(await textOf('#overview'), words);
  assert.deepEqual(await listed(), ['math/ldexp/float3_int3', 'math/sinpi/float', 'my_pair', 'math/log/float', 'math/log/float2']);
  assert.match(await textOf('#details'), /fail, flaky[^]*fail, known/);
  assert.match(await textOf('#details'), /<\/script><b id=injected>/);
});

test('whatever is clicked has an address that shows it again', async () => {
  for (const [selector, names] of [['[title^="math/sinpi float2:"]', ['math/sinpi/float2']],
                                   ['[title^="math/ldexp float3:"]', ['math/ldexp/float3_int3', 'math/ldexp/float3_int']],
                                   ['#details a[href*="like="]', ['math/sinpi/float', 'math/sinpi/float2']]]) {
    await browser.open(troubled);
    await browser.click(selector);
    assert.deepEqual(await listed(), names);
    await browser.open(await address());
    assert.deepEqual(await listed(), names);
  }
});

test('the page follows its address, and the controls follow the Back button', async () => {
  await browser.open(`${troubled}#search=cos&hide=skip`);
  await go(() => (location.hash = 'search=math/ldexp/float3_int'));
  assert.deepEqual(await listed(), ['math/ldexp/float3_int']);
  await go(() => history.back());
  assert.deepEqual(await listed(), ['math/cos/float']);
  assert.deepEqual(await browser.call(() => [search.value, document.querySelector('[name=skip]').checked]), ['cos', false]);
});

test('the search finds names, statuses, reasons, causes and notes', async () => {
  await browser.open(troubled);
  for (const [words, names] of Object.entries({
    '*/exp/f*': ['math/exp/float'], fp16: ['math/cos/half', 'math/exp/half'], crash: ['math/ldexp/float3_int3'], timeout: ['my_pair'],
    flaky: ['math/log/float'], 'sign of zero': ['math/sinpi/float', 'math/sinpi/float2'], note: ['math/fabs/float'], 'no such thing': [],
  })) {
    await browser.call(() => (search.focus(), search.select()));
    await browser.send('Input.insertText', {text: words});
    assert.deepEqual(await listed(), names, words);
  }
});

test('passes are ranked by their share of the bound, and a failure shows no meter', async () => {
  await browser.open(`${troubled}#view=bound`);
  assert.deepEqual(await listed(), ['math/exp/float', 'math/cos/float', 'math/log/float3']);
  const meters = () => browser.call(() => document.querySelectorAll('meter').length);
  assert.equal(await meters(), 3);
  await go(() => (location.hash = 'case=math/sinpi/float'));
  assert.equal(await meters(), 0);
  await browser.click('a[href="#view=skips"]');
  assert.match(await textOf('#details'), /needs cl_khr_fp16\s+2 cases like this/);
});

test('a long list can be read to its end', async () => {
  await browser.open(`${troubled}#search=image/*`);
  await browser.click('.more');
  assert.equal((await listed()).length, 150);
});

test('the keyboard reaches a cell and its rerun command, and gets back', async () => {
  await browser.open(troubled);
  await browser.call(() => document.querySelector('[title^="math/log:"]').focus());
  await browser.press('Tab', 'Tab', 'Tab');
  assert.match(await focused(), /^math\/sinpi:/);
  await browser.press('ArrowRight', 'ArrowRight', 'ArrowLeft', 'ArrowUp');
  assert.match(await focused(), /^math\/nan uint:/);
  await browser.press('ArrowDown', 'ArrowLeft', 'Enter');
  assert.equal(await focused(), 'details');
  await browser.press('Tab', 'Tab');
  assert.equal(await browser.call(() => getSelection().toString()), 'utest_run math/sinpi/float');
  await browser.press('Escape');
  assert.match(await focused(), /^math\/sinpi float:/);
});

test('a narrow window keeps names beside their cells, under a low header', async () => {
  await browser.open(troubled, {width: 390, height: 700});
  const isSeen = title => browser.call(wanted => {
    const node = document.querySelector(`[title^="${wanted}:"]`);
    const {x, y, width, height} = node.getBoundingClientRect();
    return document.elementFromPoint(x + width / 2, y + height / 2) === node;
  }, title);
  assert.ok(await isSeen('math/cos float'));
  await browser.click('[title^="convert/cast double:"]');
  assert.ok(await isSeen('convert/cast double') && await isSeen('convert/cast'));
  assert.ok(await browser.call(() => document.querySelector('header').offsetHeight < innerHeight / 5 && document.body.scrollWidth <= innerWidth));
});

test('each verdict has a mark of its own without its colour, also under forced colours', async () => {
  await browser.open(troubled, {media: {'forced-colors': 'active'}});
  const patterns = await browser.call(() => [...document.querySelectorAll('#verdicts .mark')].map(node => {
    const style = getComputedStyle(node);
    return `${style.backgroundImage} ${style.outlineStyle}`.replace(/rgba?\([^)]*\)/g, '');
  }));
  assert.equal(new Set(patterns).size, 6);
});
