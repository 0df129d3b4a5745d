// The entry of the utility process. Parsing and counting happen here, so they never hold up the window.
import { parseLaunchChoices } from '../engine/choices.ts';
import { createSession } from '../engine/session.ts';
import { type FromEngine, type Launch, outcomeOf, type ToEngine } from './messages.ts';

type Session = ReturnType<typeof createSession>;

let launch: Launch | undefined;
let session: Session | undefined;
let closing = false;

const send = (message: FromEngine): void => process.parentPort.postMessage(message);

/** Opened by the first request, so that a wrong argument comes back as that request's error. */
function openSession(): Session {
  if (!launch) throw new Error('The engine got a request before it was started.');
  session ??= createSession(launch.environment, { ...parseLaunchChoices(launch.argv), ...launch.resume }, (view) =>
    send({ kind: 'view', view }),
  );
  return session;
}

function close(status: number): void {
  if (closing) return;
  closing = true;
  void Promise.resolve(session?.close()).finally(() => process.exit(status));
}

async function receive(message: ToEngine): Promise<void> {
  switch (message.kind) {
    case 'start':
      launch = message;
      return;
    case 'request': {
      // The main process has checked the argument against this request's schema.
      const outcome = await outcomeOf(() => openSession()[message.name](message.argument as never));
      return send({ kind: 'reply', id: message.id, outcome });
    }
    case 'close':
      return close(0);
  }
}

process.parentPort.on('message', ({ data }) => receive(data));
// Ctrl+C in a terminal reaches this process as well as the main one.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => close(0));
process.on('uncaughtException', (error) => {
  console.error(error);
  close(1);
});
