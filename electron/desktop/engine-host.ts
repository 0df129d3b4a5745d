import type { MessagePort } from 'node:worker_threads';
import type { Environment } from '../base/environment.ts';
import { parseTargetFlags } from '../engine/read/choices.ts';
import { type EngineStart, type FromEngine, outcomeOf, type ToEngine } from './messages.ts';
import { createSession } from './session/session.ts';

type Session = ReturnType<typeof createSession>;

/** Answers the main thread. */
export function hostEngine(
  port: MessagePort,
  { argv, resume }: EngineStart,
  fullEnvironment: Promise<Environment>,
): void {
  let session: Session | undefined;
  let closing = false;

  const send = (message: FromEngine): void => port.postMessage(message);

  async function openSession(): Promise<Session> {
    const environment = await fullEnvironment;
    session ??= createSession(environment, { ...parseTargetFlags(argv), ...resume }, (view) =>
      send({ kind: 'view', view }),
    );
    return session;
  }

  function close(status: number): void {
    if (closing) return;
    closing = true;
    // In a thread, exiting ends only the thread, and with it a login shell that has not answered.
    void Promise.resolve(session?.close()).finally(() => process.exit(status));
  }

  port.on('message', async (message: ToEngine) => {
    if (message.kind === 'close') return close(0);
    // The main thread has checked the argument against this request's schema.
    const outcome = await outcomeOf(async () => (await openSession())[message.name](message.argument as never));
    send({ kind: 'reply', id: message.id, outcome });
  });
  process.on('uncaughtException', (error) => {
    console.error(error);
    close(1);
  });

  void fullEnvironment.then((environment) => {
    send({ kind: 'environment', environment });
  });
  // A wrong argument comes back as the error of the page's first request.
  void outcomeOf(async () => (await openSession()).sendEarlyView());
}
