import { setImmediate as nextTurn } from 'node:timers/promises';
import { isatty } from 'node:tty';
import type { AskedServer } from '../../../shared/changes/draft.ts';
import { plainLine } from '../../../shared/inventory/format.ts';
import type { Server } from '../../../shared/inventory/inventory.ts';
import type { ServerEntry } from '../../clients/kit/client.ts';
import type { Reading } from '../../engine/read/engine.ts';
import { withProgress } from '../terminal/progress.ts';
import { styled } from '../terminal/style.ts';
import type { Context } from './context.ts';
import { type Options, timeoutOf } from './options.ts';
import { warn } from './output.ts';

export const canAsk = ({ json }: Options): boolean => !json && isatty(2) && isatty(0);

export async function agrees(question: string): Promise<boolean> {
  const { createInterface } = await import('node:readline/promises');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  terminal.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  const answer = await terminal.question(question).catch(() => '');
  terminal.close();
  return /^y/i.test(answer);
}

export async function askForTrust({ engine }: Pick<Context, 'engine'>, servers: AskedServer[]): Promise<void> {
  const { createInterface } = await import('node:readline/promises');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  terminal.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  for (const { name, source, command, untrusted } of servers) {
    if (!untrusted) continue;
    warn([
      styled('caution', `This project decides what ${plainLine(name)} runs (${source.file}):`),
      ...[command, ...untrusted.details].map((line) => `  ${plainLine(line)}`),
    ]);
    // Ctrl-D ends the input, which is a no to this and to the rest.
    const answer = await terminal.question('Start it, now and until it changes? [y/N] ').catch(() => '');
    if (/^y/i.test(answer)) await engine.trust.grant([untrusted.fingerprint]);
  }
  terminal.close();
}

/** For servers whose entries are about to be copied: by `--trust`, or else by asking where there is someone to ask. */
export async function settleTrust(
  { engine, options }: Pick<Context, 'engine' | 'options'>,
  servers: AskedServer[],
): Promise<void> {
  if (options.trust) engine.trust.grantOnce(servers.flatMap(({ untrusted }) => untrusted?.fingerprint ?? []));
  else if (canAsk(options)) await askForTrust({ engine }, servers);
}

/** Lists the servers that the client starts, or `only` these. Each is counted while the others are still starting. */
export async function connect(context: Context, reading: Reading, only?: string[]): Promise<void> {
  const { engine, options } = context;
  const { setup } = reading;
  const isChosen = ({ name, starts }: Server | ServerEntry): boolean => (only ? only.includes(name) : starts);
  const chosen = setup.servers.filter(isChosen);
  if (!options.trust && canAsk(options) && chosen.some(({ fromProject }) => fromProject !== null))
    await askForTrust(context, (await engine.price(reading)).inventory.servers.filter(isChosen));

  const pending = new Set(chosen);
  const countAhead = async (servers: ServerEntry[]): Promise<void> => {
    // A server that has just been started, or ended, comes first.
    await nextTurn();
    // What fails here fails again when all are priced.
    if (pending.size > 0) await engine.countAhead(reading, servers).catch(() => {});
  };
  const list = async (entry: ServerEntry): Promise<void> => {
    await engine.connect(reading, { servers: [entry.name], timeoutMs: timeoutOf(options), trustAll: options.trust });
    pending.delete(entry);
    await countAhead([entry]);
  };
  const stateOf = ({ name, launch }: ServerEntry): string => {
    const attempt = engine.attemptOf(setup, launch);
    const isUsual = attempt?.outcome !== 'connecting' || ['starting', 'connecting'].includes(attempt.progress);
    return isUsual ? name : `${name} (${attempt.progress})`;
  };
  const describe = (): string =>
    `Connecting · ${chosen.length - pending.size} of ${chosen.length} done · ${[...pending].map(stateOf).join(', ')}`;
  await withProgress(context.environment, describe, Promise.all([...chosen.map(list), countAhead([])]));
}
