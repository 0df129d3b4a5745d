// AGENTS.md and its kin. Codex joins them into one message, with no paths.
import { formatCount } from '../../../../shared/inventory/format.ts';
import { stringsOf } from '../../../base/json.ts';
import type { ItemProvider } from '../../kit/client.ts';
import { setting } from '../../kit/config/layers.ts';
import { counts } from '../../kit/config/scopes.ts';
import type { DeclaredItem, ItemListing } from '../../kit/item-source.ts';
import { type ItemFile, ItemFiles } from '../../kit/items/item-files.ts';
import type { Config } from '../config.ts';

const OVERRIDE = 'AGENTS.override.md';
const NAMES = [OVERRIDE, 'AGENTS.md'];
const DEFAULT_BYTES = 32_768;
const NO_SETTING = 'Codex has no setting for one instruction file';

/** That is more than not trusting it yet, under which its files are still sent. */
const isDistrusted = ({ trust }: Config): boolean => trust === 'untrusted';

const hasText = ({ text }: ItemFile): boolean => text?.trim() !== '';

/** Here an empty override hides nothing. */
function userItems({ site, home }: Config, files: ItemFiles): DeclaredItem[] {
  if (!counts(site, 'user')) return [];
  const own = NAMES.flatMap((name) => files.read(site.paths.join(home, name)) ?? []).find(hasText);
  if (!own) return [];
  return [
    {
      name: own.file,
      summary: 'Yours, for every project',
      source: { file: own.file, scope: 'user' },
      fixed: `${NO_SETTING}. Only moving it away removes it`,
      text: own.text && `${own.text.trim()}\n`,
    },
  ];
}

/** The first name that a folder has decides, even if that file is empty. */
function projectFiles({ site, layers, folders }: Config, files: ItemFiles): ItemFile[] {
  const names = [...NAMES, ...stringsOf(setting(layers, 'project_doc_fallback_filenames'))];
  return folders.flatMap((folder) => {
    for (const name of names) {
      const found = files.read(site.paths.resolve(folder, name));
      if (found) return [found].filter(hasText);
    }
    return [];
  });
}

/** They share one limit from the root down, so the nearest is the first to lose. */
function projectItems(config: Config, files: ItemFiles, limit: number): DeclaredItem[] {
  if (!counts(config.site, 'project')) return [];
  let room = isDistrusted(config) ? 0 : limit;
  return projectFiles(config, files).map(({ file, text }): DeclaredItem => {
    const hider = config.site.paths.basename(file) === OVERRIDE ? 'Emptying it' : `An empty ${OVERRIDE} beside it`;
    const item: DeclaredItem = {
      name: file,
      summary: "The project's",
      source: { file, scope: 'project' },
      fixed: `${NO_SETTING}. ${hider} would remove it, and project_doc_max_bytes = 0 all of the project's`,
      text: text && `${text}\n`,
    };
    if (room === 0) return { ...item, sent: '', reduced: isDistrusted(config) ? 'untrusted folder' : 'no room' };
    const bytes = Buffer.from(text ?? '');
    const kept = bytes.subarray(0, room);
    room = text === null ? 0 : room - kept.length;
    return kept.length < bytes.length ? { ...item, sent: `${kept.toString()}\n`, reduced: 'cut short' } : item;
  });
}

function list(config: Config): ItemListing {
  const files = new ItemFiles(config.site);
  const stated = setting(config.layers, 'project_doc_max_bytes');
  const limit = typeof stated === 'number' ? Math.max(0, stated) : DEFAULT_BYTES;
  const own = userItems(config, files);
  // A project in Codex's own folder would name the user's file again.
  const shared = projectItems(config, files, limit).filter(({ name }) => name !== own[0]?.name);
  const [hasOwn, hasShared] = [own.length > 0, shared.some(({ sent }) => sent !== '')];
  const heading = `# AGENTS.md instructions${hasShared ? ` for ${config.site.project}` : ''}\n\n`;
  const between = hasOwn && hasShared ? '--- project-doc ---\n\n' : '';
  const isCut = !isDistrusted(config) && shared.some(({ reduced }) => reduced);
  return {
    items: [...own, ...shared],
    frame: hasOwn || hasShared ? `${heading}<INSTRUCTIONS>\n${between}</INSTRUCTIONS>\n` : undefined,
    note: isCut
      ? `The project's files are over the ${formatCount(limit)} bytes of project_doc_max_bytes, so Codex cuts the nearest.`
      : undefined,
    problems: files.problems,
  };
}

export const instructionItems = (config: Config): ItemProvider => ({
  kind: 'instructions',
  list: () => list(config),
  offBy: () => null,
});
