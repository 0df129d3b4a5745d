import type { Bridge, View, Wire } from '../shared/ipc.ts';

declare global {
  interface Window {
    readonly tareWire: Wire;
    tare: Bridge;
  }
}

const { requests, onView, onCommand, pathOf } = window.tareWire;
let sent: { json: string; view: View } | undefined;

/** A reply that repeats the view just sent is the same object, so the page does not draw it twice. */
const parseReply = (json: string): unknown => (json === sent?.json ? sent.view : JSON.parse(json));

const operations = Object.entries(requests).map(([name, request]) => [
  name,
  (argument: unknown) => request(argument).then(parseReply),
]);

window.tare = {
  ...Object.fromEntries(operations),
  onView: (listener) =>
    onView((json) => {
      sent = { json, view: JSON.parse(json) };
      listener(sent.view);
    }),
  onCommand: (listener) => onCommand((json) => listener(JSON.parse(json))),
  pathOf,
};
