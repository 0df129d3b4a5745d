// A thread, not a process: it starts before Electron is ready, and saves a fifth of the app's memory.
import { Worker } from 'node:worker_threads';
import type { View } from '../../shared/ipc.ts';
import type { Environment } from '../base/environment.ts';
import { messageOf, TareError } from '../base/errors.ts';
import { releaseOwnLocks } from '../files/own/locks.ts';
import {
  type EngineRequestName,
  type EngineStart,
  type FromEngine,
  type Outcome,
  type ToEngine,
  valueFrom,
} from './messages.ts';

/** Long enough for the engine to stop a server that ignores the first signal. */
const CLOSE_DEADLINE_MS = 10_000;
/** By default, V8 would hold on to tens of megabytes for short-lived objects. */
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 6 };
/** A person's own doing. A request in the background would restart the engine before they saw that it had stopped. */
const RESTARTING: readonly EngineRequestName[] = ['getView', 'choose'];

export interface EngineRelay {
  /** With the login shell's variables. */
  environment: Promise<Environment>;
  lastView(): View | undefined;
  /** There is one listener at a time. */
  onView(listener: (view: View) => void): void;
  /** An engine that has stopped starts again only for the requests in `RESTARTING`. */
  request(name: EngineRequestName, argument: unknown): Promise<unknown>;
  /** Resolves once the engine has stopped its servers and exited. */
  close(): Promise<void>;
}

function resumeFrom(view: View): EngineStart['resume'] {
  const client = view.inventory && { client: view.inventory.client.id };
  return { demo: view.demo, ...(view.demo ? {} : { project: view.project }), ...client };
}

const send = (to: Worker, message: ToEngine): void => to.postMessage(message);

/** Starts the engine, which makes its first view unasked. */
export function createEngineRelay(entry: string, firstStart: EngineStart): EngineRelay {
  let launch = firstStart;
  let learnEnvironment: (environment: Environment) => void;
  const environment = new Promise<Environment>((resolve) => {
    learnEnvironment = resolve;
  });
  const waiting = new Map<number, (outcome: Outcome) => void>();
  let thread: Worker | undefined;
  let lastView: View | undefined;
  let onView: ((view: View) => void) | undefined;
  let stopped = '';
  let lastId = 0;
  let closing = false;

  function show(view: View): void {
    lastView = view;
    onView?.(view);
  }

  function receive(message: FromEngine): void {
    switch (message.kind) {
      case 'environment':
        launch = { ...launch, environment: message.environment, askShell: false };
        learnEnvironment(message.environment);
        break;
      case 'view':
        launch = { ...launch, resume: resumeFrom(message.view) };
        show(message.view);
        break;
      case 'reply':
        waiting.get(message.id)?.(message.outcome);
        waiting.delete(message.id);
    }
  }

  function reportExit(cause: string): void {
    thread = undefined;
    releaseOwnLocks(launch.environment.dataDir);
    if (closing) return;
    stopped = `Tare's engine stopped unexpectedly (${cause}). Try again to restart it.`;
    if (lastView) show({ ...lastView, inventory: null, lastChange: null, lastUndone: null, error: stopped });
    for (const settle of waiting.values()) settle({ ok: false, message: stopped });
    waiting.clear();
  }

  function start(): Worker {
    const started = new Worker(entry, { workerData: launch, resourceLimits: RESOURCE_LIMITS });
    let cause: string | undefined;
    started.on('message', receive);
    started.on('error', (error) => {
      cause = messageOf(error);
    });
    started.once('exit', (status) => reportExit(cause ?? `exit status ${status}`));
    return started;
  }

  thread = start();
  return {
    environment,
    lastView: () => lastView,
    onView(listener): void {
      onView = listener;
    },
    async request(name: EngineRequestName, argument: unknown): Promise<unknown> {
      if (closing) throw new TareError('refused', 'Tare is closing.');
      if (!thread && !RESTARTING.includes(name)) throw new TareError('unexpected', stopped);
      thread ??= start();
      const id = ++lastId;
      const reply = new Promise<Outcome>((settle) => waiting.set(id, settle));
      send(thread, { kind: 'request', id, name, argument });
      return valueFrom(await reply);
    },
    close(): Promise<void> {
      closing = true;
      const running = thread;
      if (!running) return Promise.resolve();
      return new Promise((resolve) => {
        running.once('exit', () => resolve());
        setTimeout(resolve, CLOSE_DEADLINE_MS);
        send(running, { kind: 'close' });
      });
    },
  };
}
