// Loaded into Tare and into the blank window alike. It prints when the page first painted an element, and the
// memory of all processes a while later, and then quits.
const fs = require('node:fs');
const { app } = require('electron');

const { selector, settleMs } = JSON.parse(process.env.LAUNCH_PROBE ?? '{}');

/**
 * Runs in the page. The second frame begins only once the first has been drawn.
 * @param {string} selector
 */
function whenPainted(selector) {
  return new Promise((resolve) => {
    const look = () => {
      const element = document.querySelector(selector);
      if (element?.checkVisibility())
        requestAnimationFrame(() => resolve({ at: Date.now(), text: element.textContent }));
      else requestAnimationFrame(look);
    };
    requestAnimationFrame(look);
  });
}

/** @type {(pid: number | string) => (number | string)[]} */
function familyOf(pid) {
  const threads = fs.readdirSync(`/proc/${pid}/task`);
  const children = threads.flatMap(
    (id) => fs.readFileSync(`/proc/${pid}/task/${id}/children`, 'utf8').match(/\d+/g) ?? [],
  );
  return [pid, ...children.flatMap(familyOf)];
}

/** @param {number | string} pid */
const proportionalSize = (pid) =>
  Number(/^Pss: +(\d+)/m.exec(fs.readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1] ?? 0);
/** @returns {number[]} Starts over when a process ends under it, as the login shell's last jobs do. */
function proportionalSizes() {
  try {
    return familyOf(process.pid).map(proportionalSize);
  } catch (error) {
    if (['ENOENT', 'ESRCH'].includes(Object(error).code)) return proportionalSizes();
    throw error;
  }
}

/** @param {number[]} kilobytes */
const megabytes = (kilobytes) => kilobytes.reduce((sum, size) => sum + size, 0) / 1024;

app.once('web-contents-created', (_event, page) => {
  page.once('dom-ready', async () => {
    const paint = await page.mainFrame.executeJavaScript(`(${whenPainted})(${JSON.stringify(selector)})`);
    await new Promise((resolve) => setTimeout(resolve, settleMs));
    const workingSets = megabytes(app.getAppMetrics().map(({ memory }) => memory.workingSetSize));
    const proportional = process.platform === 'linux' ? megabytes(proportionalSizes()) : null;
    fs.writeSync(1, `\n${JSON.stringify({ paint, workingSets, proportional })}\n`);
    app.quit();
  });
});
