import fs from 'node:fs';
import path from 'node:path';
import { type Environment, environmentOf } from '../../base/environment.ts';
import { messageOf, systemCodeOf, TareError } from '../../base/errors.ts';
import { homeVariables } from '../../base/home-variables.ts';
import { isString, stringMapOf } from '../../base/json.ts';
import { nodeCommand } from '../../base/runtime/node-command.ts';
import { packageRoot } from '../../base/runtime/package-root.ts';
import type { ServerEntry, Setup } from '../../clients/kit/client.ts';
import { siteIn } from '../../clients/kit/config/starting.ts';
import { pick } from '../../clients/kit/verify/pick.ts';
import type { Copy, Replay, VerifyAdapter } from '../../clients/kit/verify-adapter.ts';
import type { PricedReading } from '../../engine/read/engine.ts';
import { type Layout, layoutIn } from './layout.ts';
import type { Recorded } from './replay.ts';

/** What a program needs in order to run. Nothing that could lead it to the real home. */
const KEPT_VARIABLES = ['PATH', 'Path', 'PATHEXT', 'SystemRoot', 'ComSpec', 'SHELL'];
const UNLISTED: Recorded = { tools: [], instructions: null, capabilities: {} };

export interface ScratchCopy extends Omit<Copy, 'startIn'>, Layout {
  /** All that the client gets. */
  env: Record<string, string>;
}

/** One of Tare's own hidden commands. */
export const ownCommand = ({ platform }: Environment, ...args: string[]): Replay =>
  nodeCommand([path.join(packageRoot(), 'dist', 'cli.cjs'), ...args], platform);

/** Readable by its owner alone. */
export function makeRoot({ variables, platform, dataDir }: Environment): string {
  const folder = platform === 'win32' ? variables.TEMP || dataDir : variables.TMPDIR || '/tmp';
  try {
    return fs.realpathSync(fs.mkdtempSync(path.join(folder, 'tare-verify-')));
  } catch (error) {
    const cause = systemCodeOf(error) ?? messageOf(error);
    throw new TareError(
      'unmeasured',
      `Verify cannot make its scratch folder in ${folder} (${cause}). Set TMPDIR to a folder of yours.`,
    );
  }
}

function write(root: string, file: string, contents: string | object): void {
  if (!path.resolve(file).startsWith(root + path.sep)) throw new Error(`${file} is outside the scratch folder.`);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, isString(contents) ? contents : JSON.stringify(contents));
}

function variablesFor({ home, temporary }: Layout, { variables, platform }: Environment): Record<string, string> {
  const windows = platform === 'win32' && { TEMP: temporary, TMP: temporary };
  return {
    ...stringMapOf(pick(variables, KEPT_VARIABLES)),
    ...homeVariables(home, platform),
    TMPDIR: temporary,
    ...windows,
  };
}

export function writeCopy(root: string, priced: PricedReading, verifyAdapter: VerifyAdapter): ScratchCopy {
  const { site, setup, inventory, presented: listings } = priced;
  const layout = layoutIn(root, site);
  const { home, project, startIn, temporary } = layout;
  for (const folder of [home, startIn, temporary]) fs.mkdirSync(folder, { recursive: true });
  // The least that git takes for a checkout, so that a client looks no further up for one.
  write(root, path.join(project, '.git', 'HEAD'), 'ref: refs/heads/main\n');
  for (const folder of ['objects', 'refs']) fs.mkdirSync(path.join(project, '.git', folder));

  const replay = (server: string): Replay => {
    const file = path.join(root, 'listings', `${setup.servers.findIndex(({ name }) => name === server)}.json`);
    if (!fs.existsSync(file)) write(root, file, listings.get(server) ?? UNLISTED);
    return ownCommand(priced.site.environment, 'replay', file);
  };
  const copy = verifyAdapter.copy({ ...layout, site, setup, inventory, replay });
  for (const [file, contents] of Object.entries(copy.files)) write(root, file, contents);
  const env = { ...variablesFor(layout, site.environment), ...copy.variables };
  return { ...copy, ...layout, startIn: copy.startIn ?? startIn, env };
}

/** Reads the copy back as the client would, along with all that no copy can hide: managed files, and those above it. */
export function readBack(
  { home, startIn, env }: ScratchCopy,
  { site, readAt }: PricedReading,
  systemDir: string,
): Setup {
  const machine = { home, cwd: startIn, variables: env, platform: site.environment.platform };
  const environment = { ...environmentOf(machine), systemDir };
  return readAt({ ...siteIn(environment, startIn), session: site.session });
}

/** Why the copy must not be run, if so. */
export function flawIn(copied: Setup, { site, setup, inventory }: PricedReading): string | undefined {
  const { command, args } = ownCommand(site.environment, 'replay');
  const isReplay = ({ launch }: ServerEntry): boolean =>
    launch.transport === 'stdio' && launch.command === command && args.every((arg, at) => launch.args[at] === arg);
  const real = copied.servers.find((server) => server.starts && !isReplay(server));
  if (real) return `${real.source.file} would start the real server "${real.name}", whatever a copy says.`;

  const starts = (servers: ServerEntry[], name: string): boolean =>
    servers.some((server) => server.name === name && server.starts && !server.skipped);
  const moved = setup.servers.find(({ name }) => starts(setup.servers, name) !== starts(copied.servers, name));
  if (moved) {
    const rule = moved.offBy ?? copied.servers.find(({ name }) => name === moved.name)?.offBy;
    return `${rule ? `${rule.text} in ${rule.file}` : 'The client'} would not treat a replay of "${moved.name}" as it does the server.`;
  }
  const lost = inventory.tools
    .filter(({ server }) => server === null || starts(setup.servers, server))
    .find((tool) => !setup.verdict(tool).offBy !== !copied.verdict(tool).offBy);
  return lost && `The rules for ${lost.wireName} cannot be carried into a copy.`;
}
