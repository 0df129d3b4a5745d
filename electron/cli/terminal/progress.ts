import { plainLine } from '../../../shared/inventory/format.ts';
import type { Environment } from '../../base/environment.ts';
import { columnsOf, hasColour } from './screen.ts';
import { render, styled } from './style.ts';
import { shortened } from './width.ts';

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;
const CLEAR_LINE = '\r\u001b[K';

/** While `work` lasts, keeps one line on stderr that says how far it is. In a pipe, there is none. */
export async function withProgress<Result>(
  { variables }: Environment,
  describe: () => string,
  work: Promise<Result>,
): Promise<Result> {
  const { stderr } = process;
  if (!stderr.isTTY || variables.TERM === 'dumb') return work;
  const started = performance.now();
  let frame = 0;
  const draw = (): void => {
    const seconds = Math.floor((performance.now() - started) / 1000);
    const time = seconds > 1 ? `  ${seconds} s` : '';
    // A line that wrapped could not be cleared.
    const text = shortened(plainLine(describe()), (columnsOf(stderr) ?? 0) - time.length - 3);
    const spinner = styled('accent', FRAMES.charAt(frame++ % FRAMES.length));
    stderr.write(CLEAR_LINE + render([spinner, ` ${text}`, styled('faint', time)], hasColour(stderr)));
  };
  const clear = (): unknown => frame > 0 && stderr.write(CLEAR_LINE);
  const timer = setInterval(draw, FRAME_MS);
  process.once('exit', clear);
  try {
    return await work;
  } finally {
    clearInterval(timer);
    process.off('exit', clear);
    clear();
  }
}
