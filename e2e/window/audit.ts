// What every screen must pass: axe-core in both themes, and a small, zoomed window with nothing cut off.
import fs from 'node:fs';
import path from 'node:path';
import axe from 'axe-core';
import type { Tare } from './app.ts';

/** The window's size in its own pixels, and the zoom. */
const SIZES = { usual: [1180, 860, 1], narrow: [800, 700, 1], zoomed: [800, 700, 2] };

async function resize({ app, page }: Tare, [width, height, zoom]: number[]) {
  await app.evaluate(
    ({ BrowserWindow }, [width, height, zoom]) => {
      const [window] = BrowserWindow.getAllWindows();
      window.setContentSize(width, height);
      window.webContents.setZoomFactor(zoom);
    },
    [width, height, zoom],
  );
  await page.waitForFunction((wanted) => innerWidth === wanted, width / zoom);
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}

/** With SCREENSHOTS=FOLDER, every screen is also kept there, to be looked at. */
async function keepPicture({ app }: Tare, name: string) {
  if (!process.env.SCREENSHOTS) return;
  const png = await app.evaluate(async ({ BrowserWindow }) =>
    (await BrowserWindow.getAllWindows()[0].capturePage()).toPNG().toString('base64'),
  );
  fs.writeFileSync(path.join(process.env.SCREENSHOTS, `${name}.png`), png, 'base64');
}

/** Runs in the page. */
async function violations(only: string | undefined): Promise<string[]> {
  const results = await window.axe.run({
    resultTypes: ['violations'],
    preload: false,
    ...(only && { runOnly: [only] }),
  });
  return results.violations.flatMap(({ id, nodes }) =>
    nodes
      .slice(0, 3)
      .map(({ html, failureSummary }) => `${id}: ${html.slice(0, 120)} ${failureSummary?.slice(0, 250)}`),
  );
}

/** Runs in the page. A control may lie outside its box only where the box is made to scroll to it. */
function cutOff(): string[] {
  const top = document.querySelector('[role=dialog]') ?? document.body;
  const pages = [document.documentElement, ...document.querySelectorAll('main, .modal-body')];
  const sideways = pages
    .filter((box) => box.scrollWidth > box.clientWidth)
    .map((box) => `${box.tagName} scrolls sideways`);
  const controls = [...top.querySelectorAll('button, input, textarea')].filter((control) => control.checkVisibility());
  const hidden = controls.filter((control) => {
    if (control.closest('.client-scroll, .project-grid')) return false;
    const { left, right, bottom } = control.getBoundingClientRect();
    const frame = control.closest('[role=dialog], .card, .draft-bar, body').getBoundingClientRect();
    const fixed = control.closest('.modal-foot, .draft-bar');
    return left < frame.left - 1 || right > Math.min(frame.right, innerWidth) + 1 || (fixed && bottom > innerHeight);
  });
  return [...sideways, ...hidden.map((control) => `cut off: ${control.outerHTML.slice(0, 120)}`)];
}

/** Gives a function that checks what the window shows, and adds what is wrong with it to `findings`. */
export async function auditor(tare: Tare, findings: string[]) {
  const { page } = tare;
  // With no motion there is no fade, during which a contrast would be wrong.
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await page.evaluate(axe.source);
  await resize(tare, SIZES.usual);
  return async (screen: string) => {
    const note = (where: string, found: string[]) =>
      findings.push(...found.map((one) => `${screen}, ${where}: ${one}`));
    // A theme changes nothing but colours.
    for (const [colorScheme, only] of [['dark', 'color-contrast'], ['light']] as const) {
      await page.emulateMedia({ colorScheme });
      note(colorScheme, await page.evaluate(violations, only));
      await keepPicture(tare, `${screen} ${colorScheme}`);
    }
    if (await page.getByRole('menu').count()) return;
    // A dialog is no narrower in a narrow window.
    const inDialog = await page.getByRole('dialog').count();
    for (const size of inDialog ? (['zoomed'] as const) : (['narrow', 'zoomed'] as const)) {
      await resize(tare, SIZES[size]);
      note(size, await page.evaluate(cutOff));
      await keepPicture(tare, `${screen} ${size}`);
    }
    await resize(tare, SIZES.usual);
  };
}
