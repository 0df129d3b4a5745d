import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { REQUESTS } from '../../shared/ipc.ts';
import { COMMAND_CHANNEL, requestChannel, VIEW_CHANNEL, valueFrom } from './messages.ts';

type Listener = (value: unknown) => void;

/** Keeps the last value for a listener that comes late. None gets Electron's event, through which it could send. */
function subscription(channel: string): (listener: Listener) => void {
  const listeners: Listener[] = [];
  let last: unknown;
  ipcRenderer.on(channel, (_event, value: unknown) => {
    last = value;
    for (const listener of listeners) listener(value);
  });
  return (listener) => {
    listeners.push(listener);
    if (last !== undefined) listener(last);
  };
}

const operations = Object.keys(REQUESTS).map((name) => [
  name,
  async (argument: unknown) => valueFrom(await ipcRenderer.invoke(requestChannel(name), argument)) ?? null,
]);

contextBridge.exposeInMainWorld('tare', {
  ...Object.fromEntries(operations),
  onView: subscription(VIEW_CHANNEL),
  onCommand: subscription(COMMAND_CHANNEL),
  pathOf: (file: File) => webUtils.getPathForFile(file),
});
