import { flushSync } from 'react-dom';
import type { Command } from '../../shared/ipc.ts';
import type { PageId } from '../../shared/pages.ts';
import { openFolder, saveReport } from '../state/desktop.ts';
import { connectAll, moveTo } from '../state/engine.ts';
import { openReview, reverseLast } from '../state/reviewing.ts';
import { openDialog, showNotice, showPage } from '../state/store.ts';

const openModal = (): Element | null => document.querySelector('[role=dialog]');

function goTo(page: PageId): void {
  flushSync(() => showPage(page));
  document.querySelector('main')?.focus();
}

function search(): void {
  const field = (): HTMLInputElement | null => (openModal() ?? document).querySelector('input[type=search]');
  if (!field() && !openModal()) goTo('autonomy');
  field()?.focus();
  field()?.select();
}

const ACTIONS = {
  connect: connectAll,
  review: openReview,
  undo: () => reverseLast('undo'),
  redo: () => reverseLast('redo'),
  'open-folder': openFolder,
  'config-files': () => openDialog({ kind: 'config-files' }),
};

export function obey(command: Command): void {
  if (command.kind === 'error') showNotice({ tone: 'error', text: command.text });
  else if (command.kind === 'move') moveTo(command.choice);
  else if (command.kind === 'search') search();
  // A shortcut reaches no further than a click would.
  else if (openModal()) return;
  else if (command.kind === 'page') goTo(command.page);
  else if (command.kind === 'export') void saveReport(command.format);
  else ACTIONS[command.kind]();
}
