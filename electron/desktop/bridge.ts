import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Wire } from '../../shared/ipc.ts';
import { COMMAND_CHANNEL, REQUEST_FLAG, requestChannel, VIEW_CHANNEL, valueFrom } from './messages.ts';

type Listener = (json: string) => void;

/** Keeps the last value for a listener that comes late. None gets Electron's event, through which it could send. */
function subscription(channel: string): (listener: Listener) => void {
  const listeners: Listener[] = [];
  let last: string | undefined;
  ipcRenderer.on(channel, (_event, value: unknown) => {
    last = JSON.stringify(value);
    for (const listener of listeners) listener(last);
  });
  return (listener) => {
    listeners.push(listener);
    if (last !== undefined) listener(last);
  };
}

const names = process.argv
  .filter((word) => word.startsWith(REQUEST_FLAG))
  .map((word) => word.slice(REQUEST_FLAG.length));
const requests = names.map((name) => [
  name,
  async (argument: unknown) =>
    JSON.stringify(valueFrom(await ipcRenderer.invoke(requestChannel(name), argument)) ?? null),
]);

contextBridge.exposeInMainWorld('tareWire', {
  requests: Object.fromEntries(requests),
  onView: subscription(VIEW_CHANNEL),
  onCommand: subscription(COMMAND_CHANNEL),
  pathOf: (file: File) => webUtils.getPathForFile(file),
} satisfies Wire);
