import { type IpcMainInvokeEvent, ipcMain, type WebContents } from 'electron';
import { type DESKTOP_REQUESTS, type Operations, REQUESTS, type RequestName } from '../../shared/ipc.ts';
import type { EngineRelay } from './engine-relay.ts';
import { type EngineRequestName, outcomeOf, requestChannel } from './messages.ts';
import { isOwnUrl } from './page.ts';

export type DesktopOperations = Operations<keyof typeof DESKTOP_REQUESTS>;

function checkSender(event: IpcMainInvokeEvent, page: WebContents): void {
  const frame = event.senderFrame;
  if (event.sender !== page || frame === null || frame.parent !== null || !isOwnUrl(frame.url)) {
    throw new Error("Only Tare's own window may make requests.");
  }
}

function checkArgument(name: RequestName, argument: unknown): unknown {
  const parsed = REQUESTS[name].safeParse(argument);
  if (parsed.success) return parsed.data;
  const field = parsed.error.issues[0]?.path.join('.');
  throw new Error(`The request "${name}" has a bad argument${field ? `: ${field}` : ''}.`);
}

/** The one door from the page: every request has its sender and its argument checked here. */
export function answerRequests(page: WebContents, engine: EngineRelay, desktop: DesktopOperations): void {
  const isEngineRequest = (name: RequestName): name is EngineRequestName => !(name in desktop);
  for (const name of Object.keys(REQUESTS) as RequestName[]) {
    ipcMain.handle(requestChannel(name), (event, argument: unknown) =>
      outcomeOf(() => {
        checkSender(event, page);
        const checked = checkArgument(name, argument);
        return isEngineRequest(name) ? engine.request(name, checked) : desktop[name](checked as never);
      }),
    );
  }
}
