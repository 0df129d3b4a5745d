// From the release of the mouse button on a switch until the page has painted the frame with the new total.
import { setTimeout as sleep } from 'node:timers/promises';
import { _electron, type Page } from '@playwright/test';
import { Lab, median, type Result } from './compare.ts';
import { fill } from './items.bench.ts';
import { cacheTools, type Start, withWindow } from './window-lab.ts';

const [TOOLS, SERVERS] = [5000, 50];
const FRAME_MS = 16;
const CLICKS = 61;
/** A quick hand. It leaves time for the engine to start reviewing the draft, as it would in use. */
const [PRESS_MS, PAUSE_MS] = [70, 330];

/** One sends every definition. The other refills a catalog at every switch, which is the most work. */
const CLIENTS = { 'OpenCode 1': '1', 'OpenCode 2': '2' };

/** Runs in the page. A message that is posted from a frame's callback arrives once that frame is painted. */
const STOPWATCH = `
  const times = (window.switchTimes = []);
  const totals = () => [...document.querySelectorAll('.summary [title]')].map(({ title }) => title).join();
  addEventListener('click', ({ timeStamp }) => {
    const before = totals();
    const nextFrame = () => requestAnimationFrame(() => {
      if (totals() === before) return nextFrame();
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => times.push(performance.now() - timeStamp);
      port2.postMessage(null);
    });
    nextFrame();
  }, { capture: true });`;

const SWITCHES_IN_VIEW = `[...document.querySelectorAll('.tool .switch:enabled')]
  .map((control) => control.getBoundingClientRect())
  .filter(({ bottom }) => bottom < innerHeight - 100)
  .map(({ x, y, width, height }) => [x + width / 2, y + height / 2])`;

async function showTools(page: Page): Promise<void> {
  await page.getByPlaceholder(/^Search 5,0\d\d tools/).waitFor();
  // The engine works out the savings at first, on the second of two cores.
  const draft = { changes: [], scope: 'project', consents: [] };
  await page.evaluate(`window.tare.getAdvice(${JSON.stringify({ draft, total: 'request' })})`);
}

async function showItems(page: Page): Promise<void> {
  await page.getByRole('button', { name: 'Skills & files' }).click();
  await page.getByPlaceholder(/^Search 6\d\d items/).waitFor();
}

async function timeSwitches(page: Page): Promise<number> {
  await page.evaluate(
    `for (const row of document.querySelectorAll('.section-toggle[aria-expanded=false]')) row.click()`,
  );
  await sleep(1000);
  await page.evaluate(STOPWATCH);
  for (let click = 0; click < CLICKS; click += 1) {
    // Looked up each time, since the savings come in whenever the engine has them.
    const places = await page.evaluate<[number, number][]>(SWITCHES_IN_VIEW);
    // All go off, and then on again.
    const [x = 0, y = 0] = places[click % places.length] ?? [];
    await page.mouse.move(x, y);
    await page.mouse.down();
    // Uneven, so that the clicks fall anywhere between two frames.
    await sleep(PRESS_MS + ((click * 7) % FRAME_MS));
    await page.mouse.up();
    await sleep(PAUSE_MS);
  }
  const times = await page.evaluate<number[]>('window.switchTimes');
  if (times.length !== CLICKS) throw new Error(`Only ${times.length} of ${CLICKS} clicks changed the totals.`);
  return median(times);
}

async function timeIn(start: Start, flag: string, show: (page: Page) => Promise<void>): Promise<number> {
  const app = await _electron.launch({ ...start, args: [...start.args, flag] });
  try {
    const page = await app.firstWindow();
    await show(page);
    return await timeSwitches(page);
  } finally {
    // Closing would ask about the draft.
    await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.destroy()).catch(() => {});
    await app.close();
  }
}

const resultOf = (what: string, measured: number): Result => ({
  work: `A switch until the totals are painted, ${what}`,
  baseline: 'one frame',
  measured,
  against: FRAME_MS,
  unit: 'ms',
  target: 1,
});

async function withItems(): Promise<Result> {
  const lab = new Lab();
  try {
    fill(lab, 1);
    const measured = await withWindow(lab, (start) => timeIn(start, '--client=claude-code', showItems));
    return resultOf('650 items in Claude Code', measured);
  } finally {
    lab.remove();
  }
}

export async function run(lab: Lab): Promise<Result[]> {
  cacheTools(lab, TOOLS, SERVERS, 'opencode');
  const results: Result[] = [];
  for (const [client, version] of Object.entries(CLIENTS)) {
    lab.tare(['list', '--connect', '--timeout', '120', '--client-version', version]);
    const measured = await withWindow(lab, (start) => timeIn(start, `--client-version=${version}`, showTools));
    results.push(resultOf(`5,000 tools in ${client}`, measured));
  }
  return [...results, await withItems()];
}
