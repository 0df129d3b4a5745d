// The requests that go through the system's file dialogs, file manager and editor.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type BrowserWindow, dialog, shell } from 'electron';
import type { Operations } from '../../shared/ipc.ts';
import { REPORT_FILES, type ReportFormat } from '../../shared/report.ts';
import type { Environment } from '../base/environment.ts';
import { explanationOf, TareError } from '../base/errors.ts';
import { resolveFolder } from '../base/resolve-folder.ts';
import { editablePath } from './editable.ts';
import type { EngineRelay } from './engine-relay.ts';

/** On Linux the system may not answer while the editor is open. A failure comes sooner than this. */
const EDITOR_PATIENCE_MS = 3000;

type FileOperations = Operations<'pickFolder' | 'resolveFolder' | 'showInFolder' | 'openInEditor' | 'saveReport'>;

async function openInEditor(file: string): Promise<void> {
  const failure = await Promise.race([shell.openPath(editablePath(file)), sleep(EDITOR_PATIENCE_MS, '')]);
  if (!failure) return;
  throw new TareError('refused', `No editor opened ${file} (${failure}). Choose an app for it in your file manager.`);
}

export function fileOperations(window: BrowserWindow, engine: EngineRelay, { home }: Environment): FileOperations {
  function known(file: string): string {
    if (engine.lastView()?.readFiles.includes(file) && fs.existsSync(file)) return file;
    throw new TareError('refused', `${file} is not among the files that Tare has read, or is no longer there.`);
  }

  /** Never the demo's, which is hidden in Tare's own folder. */
  function ownProject(): string | undefined {
    const view = engine.lastView();
    return view?.demo ? undefined : view?.project;
  }

  async function saveReport(format: ReportFormat): Promise<string | null> {
    const { title, extension } = REPORT_FILES[format];
    const { canceled, filePath } = await dialog.showSaveDialog(window, {
      title: `Export as ${title}`,
      defaultPath: path.join(ownProject() ?? home, `tare-report.${extension}`),
      filters: [{ name: title, extensions: [extension] }],
      properties: ['createDirectory', 'showOverwriteConfirmation'],
    });
    if (canceled) return null;
    const text = String(await engine.request('exportReport', { format }));
    await fs.promises.writeFile(filePath, text).catch((error: unknown) => {
      const [cause] = explanationOf(error);
      throw new TareError('write-failed', `${filePath} cannot be written: ${cause}. Export to another folder.`);
    });
    return filePath;
  }

  return {
    async pickFolder(): Promise<string | null> {
      const project = ownProject();
      const { filePaths } = await dialog.showOpenDialog(window, {
        title: 'Open a project',
        defaultPath: project && project !== home ? path.dirname(project) : home,
        properties: ['openDirectory'],
      });
      return filePaths[0] ? resolveFolder(filePaths[0]) : null;
    },
    resolveFolder: async (folder) => resolveFolder(folder.path),
    async showInFolder({ file }): Promise<null> {
      shell.showItemInFolder(known(file));
      return null;
    },
    openInEditor: ({ file }) => openInEditor(known(file)).then(() => null),
    saveReport: ({ format }) => saveReport(format),
  };
}
