// What the page asks of the engine. A failure becomes a notice, so callers have nothing to catch.

import type { Row } from '../../shared/base/rows.ts';
import type { Server, Tool } from '../../shared/inventory/inventory.ts';
import type { Argument, JobName, View } from '../../shared/ipc.ts';
import { closeDialog, type OpenDialog, openDialog, receiveView, showNotice, useStore } from './store.ts';

/** Dialogs that hold typed work which is not in the draft yet. */
const FORMS: OpenDialog['kind'][] = ['entry', 'paste', 'slim'];

export const failureText = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export async function attempt(work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
  } catch (error) {
    showNotice({ tone: 'error', text: failureText(error) });
  }
}

export async function loadView(): Promise<void> {
  try {
    receiveView(await window.tare.getView({}));
  } catch (error) {
    useStore.setState({ view: null, startError: failureText(error) });
  }
}

export const choose = (choice: Argument<'choose'>): Promise<void> =>
  attempt(async () => receiveView(await window.tare.choose(choice)));

function leavesSubject({ project, client, demo }: Argument<'choose'>, view: View): boolean {
  const differs = <Value>(wanted: Value | undefined, open: Value): boolean => wanted !== undefined && wanted !== open;
  return differs(project, view.project) || differs(demo, view.demo) || differs(client, view.inventory?.client.id);
}

/** Goes to another project or client. The draft waits for the way back, but a form would be lost. */
export function moveTo(choice: Argument<'choose'>): void {
  const { view, dialog } = useStore.getState();
  if (view && leavesSubject(choice, view) && dialog && FORMS.includes(dialog.kind))
    showNotice({ tone: 'error', text: 'Finish or close this form first, and then open the project again.' });
  else void choose(choice);
}

function askForTrust(servers: readonly Server[]): void {
  if (servers.length > 0) openDialog({ kind: 'trust', servers: servers.map((server) => server.name) });
}

export function connectAll(): void {
  const servers = useStore.getState().view?.inventory?.servers ?? [];
  void attempt(() => window.tare.connect({}));
  askForTrust(servers.filter((server) => server.starts && server.untrusted));
}

export function connect(server: Server): void {
  if (server.untrusted) askForTrust([server]);
  else void attempt(() => window.tare.connect({ servers: [server.name] }));
}

export const trustAndConnect = (servers: readonly Server[]): Promise<void> =>
  attempt(async () => {
    closeDialog();
    await window.tare.trust({ fingerprints: servers.flatMap((server) => server.untrusted?.fingerprint ?? []) });
    await window.tare.connect({ servers: servers.map((server) => server.name) });
  });

export const cancelConnect = (server?: Server): Promise<void> =>
  attempt(() => window.tare.cancelConnect(server ? { servers: [server.name] } : {}));

export const cancelJob = (job: JobName): Promise<void> => attempt(() => window.tare.cancelJob({ job }));

export const setConnectAtLaunch = (enabled: boolean): Promise<void> =>
  attempt(async () => receiveView(await window.tare.setConnectAtLaunch({ enabled })));

export const moveTool = ({ server, name }: Tool, row: Row | null): Promise<void> =>
  attempt(async () => receiveView(await window.tare.moveTool({ server, name, row })));
