import { createHash } from 'node:crypto';
import { load } from 'js-yaml';
import { isObject, isString, itemsOf, type JsonObject, valueAt } from '../../../base/json.ts';
import { encode } from '../../../files/encoding.ts';
import { frontMatterOf } from '../../kit/config/front-matter.ts';
import { takesTrustAsGiven } from '../../kit/config/scopes.ts';
import type { ItemFiles } from '../../kit/items/item-files.ts';
import type { Config } from '../config.ts';
import type { Place } from './places.ts';

export interface Agent extends Place {
  name: string;
  file: string;
  /** Null where it is fetched, or the file was not read. */
  description: string | null;
  /** A project's, which loads only once the person has agreed to this very text. */
  isWaiting: boolean;
}

const KEYS = 'kind name description display_name tools mcp_servers model temperature max_turns timeout_mins'.split(' ');

function headerOf(text: string): unknown {
  try {
    return load(frontMatterOf(text));
  } catch {
    return undefined;
  }
}

const isRemote = (header: JsonObject): boolean =>
  header.kind === 'remote' || 'agent_card_url' in header || 'agent_card_json' in header;

function flawIn(header: unknown): string | undefined {
  if (!isObject(header)) return 'its front matter is missing, or is not YAML';
  const { name, description, tools = [] } = header;
  if (!isString(name) || !/^[a-z0-9_-]+$/.test(name)) return 'its name has to be of small letters, digits, - and _';
  if (isRemote(header)) return undefined;
  if (!isString(description) || description === '') return 'it has no description';
  if (!Array.isArray(tools) || !tools.every((tool) => isString(tool) && /^[a-z*]/.test(tool)))
    return "its tools have to be a list of Gemini CLI's own names";
  const unknown = Object.keys(header).find((key) => !KEYS.includes(key));
  return unknown === undefined ? undefined : `it has the unknown key "${unknown}"`;
}

function isAcknowledged({ site, locations }: Config, name: string, file: string): boolean {
  if (takesTrustAsGiven(site)) return true;
  const record = site.files.json(site.paths.join(locations.home, '.gemini', 'acknowledgments', 'agents.json')).value;
  const { text, encoding } = site.files.text(file);
  return (
    valueAt(record, site.project, name) ===
    createHash('sha256')
      .update(encode(text ?? '', encoding))
      .digest('hex')
  );
}

/** Gemini CLI follows no link here, and skips a file with any flaw. */
export function agentsIn(config: Config, files: ItemFiles, place: Place): Agent[] {
  const { site } = config;
  return files.find(place.folder, { isWanted: (name) => /^[^_].*\.md$/.test(name), depth: 0 }).flatMap((file) => {
    const text = site.files.isPlainFile(file) ? files.read(file)?.text : undefined;
    if (text === undefined) return [];
    if (text === null)
      return [{ ...place, file, name: site.paths.basename(file, '.md'), description: null, isWaiting: false }];
    const header = headerOf(text);
    return (Array.isArray(header) ? itemsOf(header) : [header]).flatMap((one): Agent[] => {
      const flaw = flawIn(one);
      if (flaw || !isObject(one)) {
        files.problems.push({
          kind: 'notice',
          file,
          message: `Gemini CLI skips this subagent: ${flaw}. Mend it, or move it away.`,
        });
        return [];
      }
      const name = String(one.name);
      if (isRemote(one)) return [{ ...place, file, name, description: null, isWaiting: false }];
      const isWaiting = place.scope === 'project' && !isAcknowledged(config, name, file);
      return [{ ...place, file, name, description: String(one.description), isWaiting }];
    });
  });
}
