import type { Bridge } from '../shared/ipc.ts';

declare global {
  interface Window {
    readonly tare: Bridge;
  }
}
