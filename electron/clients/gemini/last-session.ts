import path from 'node:path';
import { valueAt } from '../../base/json.ts';
import type { Site } from '../kit/client.ts';
import { isProjectFolder } from '../kit/config/folders.ts';
import { headLines, namesIn, newestOf, type Opening, openingOf } from '../kit/history/opening.ts';
import { parseRecord } from '../kit/history/records.ts';
import { chatFolders } from './history.ts';

const MOST_OPENED = 20;

function openingIn(file: string): Opening | undefined {
  for (const line of headLines(file)) {
    const { type, timestamp, model, tokens } = parseRecord(line.toString());
    if (type === 'gemini' && tokens) return openingOf(Date.parse(String(timestamp)), model, valueAt(tokens, 'input'));
  }
  return undefined;
}

export function lastSession(site: Site): Opening | undefined {
  const files = chatFolders({ ...site, warn: () => {} })
    .filter(({ project }) => isProjectFolder(site, project))
    .flatMap(({ chats }) => namesIn(chats).map((name) => path.join(chats, name)))
    .filter((file) => file.endsWith('.jsonl'));
  return newestOf(files, MOST_OPENED, openingIn);
}

export const sessionFolders = (site: Site): string[] =>
  chatFolders({ ...site, warn: () => {} }).flatMap(({ project }) => project ?? []);
