// The report of `tare measure`, for a terminal and as Markdown.
import type { ServerMeasurement } from '../../features/measure/measurement.ts';
import type { Line } from '../terminal/style.ts';
import { type Block, blockLines, blockMarkdown } from './blocks.ts';
import { measureBlocks } from './measure-blocks.ts';

/** The second keeps a summary well under the 1 MB that GitHub takes. */
const MOST_TOOLS = { terminal: 20, markdown: 100 };

export function measureLines(measurement: ServerMeasurement, showsAll: boolean): Line[] {
  const { details, verdicts } = measureBlocks(measurement, showsAll ? Infinity : MOST_TOOLS.terminal);
  return [...details, ...verdicts].flatMap(blockLines);
}

/** The `failures` are on stderr too, but a job's summary has to say why it is no pass. */
export function measureMarkdown(
  measurement: ServerMeasurement,
  failures: readonly string[],
  showsAll: boolean,
): string {
  const { details, verdicts } = measureBlocks(measurement, showsAll ? Infinity : MOST_TOOLS.markdown);
  const unmeasured = failures.map((quoted): Block => ({ sentence: ['Not measured: ', { quoted }] }));
  const blocks = [...unmeasured, ...details.slice(0, 1), ...verdicts, ...details.slice(1)];
  return ["## The server's tools", ...blocks.map(blockMarkdown)].join('\n\n');
}
