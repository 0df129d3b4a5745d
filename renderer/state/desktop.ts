// What the page asks of the desktop around it. A failure becomes a notice, so callers have nothing to catch.

import { fromHome } from '../../shared/inventory/paths.ts';
import { PAGE_IDS } from '../../shared/pages.ts';
import type { ReportFormat } from '../../shared/report.ts';
import { attempt, moveTo } from './engine.ts';
import { showNotice, useStore } from './store.ts';

export const showInFolder = (file: string): Promise<void> => attempt(() => window.tare.showInFolder({ file }));
export const openInEditor = (file: string): Promise<void> => attempt(() => window.tare.openInEditor({ file }));

export const openFolder = (): Promise<void> =>
  attempt(async () => {
    const project = await window.tare.pickFolder({});
    if (project !== null) moveTo({ project, demo: false });
  });

export const openDropped = (files: readonly File[]): Promise<void> =>
  attempt(async () => {
    const [path, ...others] = files.map((file) => window.tare.pathOf(file));
    if (others.length > 0) throw new Error('Tare shows one project at a time. Drop a single folder.');
    if (!path) throw new Error('That is not a folder on this computer. Drop the folder of a project.');
    moveTo({ project: await window.tare.resolveFolder({ path }), demo: false });
  });

export const saveReport = (format: ReportFormat): Promise<void> =>
  attempt(async () => {
    const file = await window.tare.saveReport({ format });
    if (file === null) return;
    const { view, draft } = useStore.getState();
    const caveat = draft.changes.length > 0 ? ' The draft is no part of it.' : '';
    showNotice({ tone: 'done', text: `Exported to ${fromHome(file, view?.demo ? '' : (view?.home ?? ''))}.${caveat}` });
  });

/** Opens the page that the main process has put in the address, and tells it of every other. */
export function followPage(): void {
  useStore.setState({ page: PAGE_IDS.find((id) => `#${id}` === location.hash) ?? 'autonomy' });
  useStore.subscribe(({ page }, previous) => {
    if (page !== previous.page) void attempt(() => window.tare.rememberPage({ page }));
  });
}
