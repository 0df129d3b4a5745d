import os from 'node:os';
import type { Turn } from '../../electron/features/verify/job.ts';
import { makeScratch, type Scratch } from '../support/scratch.ts';
import { type Configuration, configure } from './configure.ts';
import { type CaptureOptions, capture, temporaryFolderOf } from './harness/capture.ts';
import type { Program } from './harness/programs.ts';

export type Settings = Pick<
  CaptureOptions,
  'env' | 'binary' | 'session' | 'model' | 'wire' | 'flags' | 'calls' | 'awaited' | 'onShown'
> & {
  /** The request as it was sent, with this run's own paths. */
  keepsPaths?: boolean;
};

const dashed = (folder: string): string => folder.replace(/[^a-zA-Z0-9]/g, '-');

/** Puts fixed words in place of those that differ between scratch folders, machines and days. */
function steady(text: string, { root, home }: Scratch): string {
  return text
    .replaceAll(temporaryFolderOf(home), '/tmp')
    .replaceAll(root, '/scratch')
    .replaceAll(dashed(root), '-scratch')
    .replaceAll(`${os.type()} ${os.release()}`, 'Linux 6.1.0')
    .replace(/\w+(?=; cc_entrypoint=cli;)/g, 'abc')
    .replace(/(?<=Today's date: )\w+ \w+/g, 'Mon Jan')
    .replace(/(?<=Current branch: )\w+/g, 'main');
}

/** The request that a program sends with the scratch folder's config. */
export async function captureIn(scratch: Scratch, program: Program, settings: Settings = {}): Promise<Turn> {
  const { home, project, system } = scratch;
  const sent = await capture({ program, home, project, system, ...settings });
  if (settings.keepsPaths) return sent;
  const tools = sent.tools.map(({ name, json }) => ({ name, json: steady(json, scratch) }));
  return { ...sent, tools, text: steady(sent.text, scratch) };
}

/** The request that a program sends from a new home and an empty project. */
export async function sample(program: Program, setup: Configuration & Settings = {}): Promise<Turn> {
  const scratch = makeScratch();
  try {
    configure(scratch, program, setup);
    return await captureIn(scratch, program, setup);
  } finally {
    scratch.remove();
  }
}

/** For a test of what both sessions share. A headless one starts sooner and asks no questions, but OpenCode needs no terminal. */
export const quickSession = (program: string): Pick<Settings, 'session'> =>
  program.startsWith('opencode') ? {} : { session: 'headless' };
