import { formatList } from '../../../../shared/inventory/format.ts';
import { entriesOf, isObject, type JsonObject, stringMapOf, stringsOf, valueAt } from '../../../base/json.ts';
import type { Launch } from '../../../mcp/protocol/listing.ts';
import type { EntryPlace, ServerEntry } from '../client.ts';
import { sourceOf } from '../config/layers.ts';
import type { Config, Layer } from './config.ts';
import { type EnvFile, entryFlaw, envFileOf, environmentIn, launchOf, reachOf } from './launch.ts';
import { type Filling, fillingFor } from './variables.ts';

export interface DocumentedServer extends ServerEntry {
  entry: JsonObject;
  /** Undefined where its file is not this client's own. */
  place: EntryPlace | undefined;
  disabledTools: ReadonlySet<string>;
}

interface Reading extends Filling {
  layer: Layer;
  entry: JsonObject;
  launch: Launch;
  envFile: EnvFile | null;
}

/** What the project's own files decide about this server. A person's own entry can hand them the say too. */
function projectsSay(
  { site, targets }: Config,
  { layer, entry, launch, envFile, variables }: Reading,
): string[] | null {
  const { sep } = site.paths;
  const inProject = (file: string): boolean => targets.has('project') && file.startsWith(site.project + sep);
  const loaded = envFile && (layer.scope === 'project' || inProject(envFile.file)) ? envFile : null;
  const fromFile = entriesOf(loaded?.values).map(([name, value]) => `${name}=${value} (set in ${loaded?.file})`);
  if (layer.scope !== 'project') {
    const runsProject = launch.transport === 'stdio' && inProject(launch.command);
    return runsProject || fromFile.length > 0 ? fromFile : null;
  }
  const own = launch.transport === 'stdio' ? environmentIn(entry) : stringMapOf(entry.headers);
  return [
    ...Object.entries(own).map(([name, value]) => `${name}=${value}`),
    ...(launch.transport === 'stdio' && launch.cwd !== site.project ? [`Runs in ${launch.cwd}`] : []),
    ...fromFile,
    ...(variables.size > 0 ? [`Reads ${[...variables].join(', ')} from your environment`] : []),
  ];
}

function warningsOn(
  { client: { title, keys } }: Config,
  { layer, entry, envFile, expansion, unknown }: Reading,
): string[] {
  return [
    ...expansion.warnings(),
    unknown.size > 0 &&
      `Its entry uses ${formatList([...unknown])}, which only ${title} can fill in. Tare starts it without your value, so it may fail or list other tools. To give both the value, write \${env:NAME} and set that variable.`,
    envFile?.values === null && `Its envFile, ${envFile.file}, cannot be read. Create it, or take the key out.`,
    entry.disabled === true &&
      !keys.includes('disabled') &&
      `Its entry says "disabled": true, which ${title} does not document, so it is counted as on.`,
    layer.borrowed &&
      `Other clients read ${layer.file} too, so Tare does not change it for ${title}. To switch its tools, move the entry to ${title}'s own file.`,
    entry.sandboxEnabled === true && `${title} runs it in a sandbox. Tare does not, when it lists its tools.`,
  ].filter((warning) => typeof warning === 'string');
}

/** The strongest entry of a name replaces the others whole. */
function resolve(config: Config, name: string): DocumentedServer[] {
  const { client } = config;
  const [layer, ...hidden] = config.layers.filter(({ value, key }) => valueAt(value, key, name) !== undefined);
  if (!layer) return [];
  const entry = valueAt(layer.value, layer.key, name);
  const flaw = entryFlaw(client, entry);
  if (flaw || !isObject(entry)) {
    const message = `${client.title} cannot start the server "${name}": ${flaw}. Mend or remove the entry.`;
    config.problems.push({ kind: 'notice', file: layer.file, message });
    return [];
  }
  const filling = fillingFor(config, layer);
  const envFile = envFileOf(config, entry, filling.expansion);
  const launch = launchOf(config, entry, filling.expansion, envFile);
  const reading: Reading = { ...filling, layer, entry, launch, envFile };
  const disabled = client.keys.includes('disabled') && entry.disabled === true;
  const server: DocumentedServer = {
    name,
    source: sourceOf(layer),
    shadows: hidden.map(sourceOf),
    launch,
    reach: reachOf(config, entry),
    secrets: filling.expansion.secrets,
    fromProject: projectsSay(config, reading),
    offBy: disabled ? { ...sourceOf(layer), text: `"disabled": true in the entry of ${name}` } : null,
    starts: !disabled,
    warnings: warningsOn(config, reading),
    entry,
    place: layer.borrowed ? undefined : { file: layer.file, path: [layer.key, name] },
    disabledTools: new Set(client.keys.includes('disabledTools') ? stringsOf(entry.disabledTools) : []),
  };
  return [server];
}

export function readServers(config: Config): DocumentedServer[] {
  const names = config.layers.toReversed().flatMap(({ value, key }) => entriesOf(valueAt(value, key)));
  return [...new Set(names.map(([name]) => name))].flatMap((name) => resolve(config, name));
}
