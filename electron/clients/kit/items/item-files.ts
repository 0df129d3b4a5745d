// Finds and reads the files that items are made of, within limits that no folder or file can get round.
import type { Problem } from '../../../../shared/inventory/inventory.ts';
import type { JsonObject } from '../../../base/json.ts';
import { NOT_A_FILE } from '../../../files/config-files.ts';
import { encode } from '../../../files/encoding.ts';
import type { Site } from '../client.ts';
import { bodyOf, settingsOf } from '../config/front-matter.ts';

export const MOST_BYTES = 2 * 1024 * 1024;
const MOST_FOLDERS = 20_000;

export interface ItemFile {
  file: string;
  /** Null where it is there and Tare has not read it, so that its item's figure is unknown. */
  text: string | null;
  /** The front matter, and the text after that. */
  settings(): JsonObject;
  body(): string;
}

export interface Search {
  isWanted(name: string): boolean;
  /** How many folders down a file may lie. 0: in the folder itself. */
  depth: number;
  /** By a folder's name. */
  skips?(name: string): boolean;
  /** It does not look below a folder that has such a file, as a skill's has its material. */
  stopsAtFind?: boolean;
}

export class ItemFiles {
  readonly problems: Problem[] = [];

  constructor(
    private readonly site: Site,
    private readonly frontMatter?: RegExp,
  ) {}

  /** Undefined where there is no such file, or none that a client could read. */
  read(file: string): ItemFile | undefined {
    const { files } = this.site;
    if (files.sizeOf(file) > MOST_BYTES) {
      this.report(
        file,
        'This file is larger than 2 MB, the most that Tare counts, so its figure is unknown. Shorten it, or move it away.',
      );
      return { file, text: null, settings: () => ({}), body: () => '' };
    }
    const contents = files.text(file);
    const { text, unreadable } = contents;
    if (unreadable && unreadable !== NOT_A_FILE)
      this.report(file, `This is not counted, as ${unreadable}. Mend it, or move it away.`);
    if (text !== null && contents.encoding.startsWith('utf16')) {
      this.report(file, 'This file is saved as UTF-16, which reaches the model garbled. Save it as UTF-8.');
      const garbled = encode(text, contents.encoding).toString();
      return { file, text: garbled, settings: () => ({}), body: () => garbled };
    }
    return text === null
      ? undefined
      : {
          file,
          text,
          settings: () => settingsOf(contents, this.frontMatter),
          body: () => bodyOf(text, this.frontMatter),
        };
  }

  /** In the order of their names. A folder that two links lead to is looked through once. */
  find(top: string, { isWanted, depth, skips, stopsAtFind }: Search): string[] {
    const { files, paths } = this.site;
    const walked = new Set<string>();
    let looked = 0;
    const walk = (folder: string, level: number): string[] => {
      if (++looked > MOST_FOLDERS) return [];
      const names = files.list(folder);
      const found = names.filter(isWanted).map((name) => paths.join(folder, name));
      if (level === depth || names.length === 0 || (stopsAtFind && level > 0 && found.length > 0)) return found;
      const real = files.realPathOf(folder);
      if (walked.has(real)) return [];
      walked.add(real);
      return names.flatMap((name) => {
        const entry = paths.join(folder, name);
        if (isWanted(name)) return [entry];
        return files.isPlainFile(entry) || skips?.(name) ? [] : walk(entry, level + 1);
      });
    };
    const found = walk(top, 0);
    if (looked > MOST_FOLDERS)
      this.report(
        top,
        'This holds more than 20,000 folders, the most that Tare looks through, so the request may be larger. Move out what the client does not need.',
        true,
      );
    return found;
  }

  private report(file: string, message: string, hidesItems?: true): void {
    if (!this.problems.some((problem) => problem.file === file))
      this.problems.push({ kind: 'notice', file, message, hidesItems });
  }
}
