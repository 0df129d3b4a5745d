import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { plainText } from '../../shared/inventory/format.ts';
import type { Environment } from '../base/environment.ts';
import type { ServeCommand } from '../slim/entry/command.ts';
import { afterFileEvents } from './file-alarm.ts';
import { pacedWriter, readLines } from './messages/lines.ts';
import type { Link } from './messages/link.ts';
import { Relay } from './relay.ts';
import { RulesWatch } from './rules-watch.ts';

const POLL_MS = 500;
/** How long a server has to finish by itself once its input has ended. Clients wait about twice as long. */
const PATIENCE_MS = 1000;
/** A server that cannot start is gone before the client's first request, which should still get the reason. */
const FIRST_REQUEST_MS = 2000;
/** A client that is refused one handshake tries the other. */
const LINGER_MS = 100;

const atMost = (ms: number, work: Promise<unknown>): Promise<unknown> => Promise.race([work, sleep(ms)]);

/** Relays between this process's stdio and the server until either ends, then ends the other. */
export async function runGateway(command: ServeCommand, environment: Environment, link: Link): Promise<number> {
  const { stdin, stdout, stderr } = process;
  const say = (text: string): void => console.error(`tare serve: ${plainText(text)}`);
  const rules = new RulesWatch(command, environment, say);
  const { maxResult } = command.settings;
  const cap = maxResult === undefined ? undefined : new (await import('./cap/cap.ts')).ResultCap(maxResult);
  const relay = new Relay((line) => link.send(line), pacedWriter(stdout, link), rules, cap);
  const greeted = new Promise((resolve) => stdin.once('data', resolve).once('end', resolve));
  const poll = setInterval(() => relay.followRules(), POLL_MS);
  let isEnding = false;

  const status = await new Promise<number>((resolve) => {
    const end = async (code: number, patienceMs: number, first?: Promise<unknown>): Promise<void> => {
      if (isEnding) return;
      isEnding = true;
      clearInterval(poll);
      await first;
      await link.end(patienceMs);
      resolve(code);
    };
    link.listen({
      onLine: (line) => relay.fromServer(line),
      onMessage: (message) => relay.deliver(message),
      onGone(cause): void {
        const text = `The server "${command.server}" is not running. ${cause}`;
        relay.serverGone(text);
        if (isEnding) return;
        say(text);
        const told = atMost(FIRST_REQUEST_MS, greeted).then(() => sleep(LINGER_MS));
        void end(1, 0, told);
      },
    });
    readLines(stdin, (line) => afterFileEvents(() => relay.fromClient(line)));
    stdin.on('end', () => afterFileEvents(() => void end(0, PATIENCE_MS, atMost(PATIENCE_MS, relay.settled()))));
    for (const stream of [stdin, stdout]) stream.on('error', () => void end(0, 0));
    stderr.on('error', () => {});
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
      const code = 128 + constants.signals[signal];
      // A client that asks twice will not ask again. On exit, what is left of the server is killed.
      process.removeAllListeners(signal).on(signal, () => (isEnding ? process.exit(code) : void end(code, 0)));
    }
  });
  relay.serverGone(`The server "${command.server}" was stopped before it answered.`);
  await atMost(PATIENCE_MS * 5, new Promise((resolve) => stdout.write('', resolve)));
  return status;
}
