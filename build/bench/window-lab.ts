import { DISPLAY, startXvfb } from '../../e2e/support/xvfb.ts';
import { currentEnvironment } from '../../electron/base/environment.ts';
import { hasDisplay } from '../../electron/base/runtime/display.ts';
import { findElectron } from '../../electron/base/runtime/find-electron.ts';
import { sandboxFlags } from '../../electron/base/runtime/sandbox.ts';
import { ROOT } from '../targets.ts';
import type { Lab } from './compare.ts';
import { configureListing, VERBS } from './generated-tools.ts';

/** How to start Electron in a lab. The keys are those of Playwright's `launch`. */
export interface Start {
  executablePath: string;
  /** Tare's folder first, then the flags. */
  args: string[];
  cwd: string;
  env: Record<string, string>;
}

export async function withWindow<Value>(lab: Lab, work: (start: Start) => Value | Promise<Value>): Promise<Value> {
  const environment = currentEnvironment();
  const executablePath = await findElectron(environment);
  const args = [ROOT, `--project=${lab.project}`, ...sandboxFlags()];
  const xvfb = hasDisplay(environment) ? null : startXvfb();
  try {
    const display = xvfb ? { DISPLAY: await xvfb.display } : DISPLAY;
    return await work({ executablePath, args, cwd: lab.project, env: { ...lab.env, ...display } });
  } finally {
    xvfb?.stop();
  }
}

function toolOf(server: string, index: number): object {
  const verb = VERBS[index % VERBS.length];
  const field = (number: number): [string, object] => [
    `field_${number}`,
    { type: 'string', description: `Narrows the records of kind ${index} by their field ${number}.` },
  ];
  return {
    name: `${verb}_record_${index}`,
    description: `Lets you ${verb} the records of kind ${index} in ${server}.\nThe answer comes in pages of fifty.`,
    inputSchema: {
      type: 'object',
      properties: Object.fromEntries(Array.from({ length: 2 + (index % 7) }, (_, number) => field(number))),
    },
  };
}

/** Gives a client these servers and connects to them once, so that their tools are in the cache. */
export function cacheTools(lab: Lab, tools: number, servers: number, client: 'claude-code' | 'opencode'): void {
  const names = Array.from({ length: servers }, (_, number) => `server-${number}`);
  const listed = (name: string): object[] => Array.from({ length: tools / servers }, (_, index) => toolOf(name, index));
  configureListing(lab, client, Object.fromEntries(names.map((name) => [name, listed(name)])));
  lab.tare(['list', '--connect', '--timeout', '120']);
}
