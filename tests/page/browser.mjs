// One tab of headless Chromium, driven through its debugging pipe, so that keys and clicks are real ones.
import {spawn} from 'node:child_process';
import {once} from 'node:events';

const KEY_CODES = {Tab: 9, Enter: 13, Escape: 27, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40};

export class Browser {
  #process;
  #session;
  #replies = new Map();
  #loaded = () => {};
  #lastId = 0;
  /** What the pages' scripts have thrown. */
  errors = [];

  static async start(profile) {
    const browser = new Browser(profile);
    const {targetId} = await browser.send('Target.createTarget', {url: 'about:blank'});
    browser.#session = (await browser.send('Target.attachToTarget', {targetId, flatten: true})).sessionId;
    await browser.send('Page.enable');
    await browser.send('Runtime.enable');
    await browser.send('Emulation.setFocusEmulationEnabled', {enabled: true});
    return browser;
  }

  constructor(profile) {
    const options = ['--headless', '--remote-debugging-pipe', `--user-data-dir=${profile}`, '--disable-gpu', '--no-first-run',
                     '--disable-background-networking', '--disable-component-update', '--host-resolver-rules=MAP * ~NOTFOUND'];
    if (process.getuid() === 0) options.push('--no-sandbox');
    this.#process = spawn('chromium', options, {stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe']});
    let unfinished = '';
    this.#process.stdio[4].setEncoding('utf8').on('data', text => {
      const messages = (unfinished + text).split('\0');
      unfinished = messages.pop();
      for (const message of messages) this.#receive(JSON.parse(message));
    });
  }

  #receive({id, result, error, method, params}) {
    if (method === 'Page.loadEventFired') this.#loaded();
    if (method === 'Runtime.exceptionThrown') this.errors.push(params.exceptionDetails.exception.description);
    if (error) this.#replies.get(id).reject(new Error(error.message));
    if (result) this.#replies.get(id).resolve(result);
  }

  send(method, params = {}) {
    const id = ++this.#lastId;
    this.#replies.set(id, Promise.withResolvers());
    this.#process.stdio[3].write(`${JSON.stringify({id, method, params, sessionId: this.#session})}\0`);
    return this.#replies.get(id).promise;
  }

  /** Calls a function in the page, and gives its result. */
  async call(code, ...values) {
    const expression = `(${code})(...${JSON.stringify(values)})`;
    const {result, exceptionDetails} = await this.send('Runtime.evaluate', {expression, returnByValue: true, awaitPromise: true});
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return result.value;
  }

  /** Waits for the tasks that an event has left, such as following a link. */
  settle() {
    return this.call(() => new Promise(done => requestAnimationFrame(() => setTimeout(done))));
  }

  /** Loads a page anew, also where only the fragment differs. */
  async open(url, {width = 1280, height = 720, media = {}} = {}) {
    await this.send('Emulation.setDeviceMetricsOverride', {width, height, deviceScaleFactor: 1, mobile: false});
    await this.send('Emulation.setEmulatedMedia', {features: Object.entries(media).map(([name, value]) => ({name, value}))});
    for (const next of ['about:blank', url]) {
      const loaded = new Promise(done => (this.#loaded = done));
      await this.send('Page.navigate', {url: next});
      await loaded;
    }
  }

  async press(...keys) {
    for (const key of keys) {
      const event = {key, windowsVirtualKeyCode: KEY_CODES[key]};
      await this.send('Input.dispatchKeyEvent', {type: 'keyDown', text: key === 'Enter' ? '\r' : undefined, ...event});
      await this.send('Input.dispatchKeyEvent', {type: 'keyUp', ...event});
    }
    await this.settle();
  }

  async click(selector) {
    const point = await this.call(wanted => {
      const node = document.querySelector(wanted);
      node.scrollIntoView({block: 'nearest', inline: 'nearest'});
      const [{x, y, width, height}] = node.getClientRects();
      return {x: x + width / 2, y: y + height / 2};
    }, selector);
    for (const type of ['mousePressed', 'mouseReleased']) await this.send('Input.dispatchMouseEvent', {type, button: 'left', clickCount: 1, ...point});
    await this.settle();
  }

  async close() {
    const closed = once(this.#process, 'close');
    this.#session = undefined;
    this.send('Browser.close');
    await closed;
  }
}
