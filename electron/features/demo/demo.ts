import fs from 'node:fs';
import path from 'node:path';
import { type Environment, environmentOf } from '../../base/environment.ts';
import { homeVariables } from '../../base/home-variables.ts';
import { installationOf, lastingWords } from '../../base/runtime/installation.ts';
import { nodeCommand } from '../../base/runtime/node-command.ts';
import { CLIENTS } from '../../clients/index.ts';
import type { StdioLaunch } from '../../mcp/protocol/listing.ts';
import { DEMO_ITEMS } from './demo-items.ts';

const SERVERS = { filesystem: ['.'], memory: [], everything: [] };
/** What a program needs in order to run. Nothing that could lead it to the real home. */
const KEPT_VARIABLES = ['PATH', 'Path', 'PATHEXT', 'SystemRoot', 'TEMP', 'TMP', 'TMPDIR', 'APPIMAGE', 'APPDIR'];

function referenceServers(environment: Environment): [string, StdioLaunch][] {
  const { cwd, platform } = environment;
  return Object.entries(SERVERS).map(([name, args]) => {
    const [runtime, ...script] = lastingWords(installationOf(environment), `demo/servers/${name}.mjs`);
    return [name, { transport: 'stdio', ...nodeCommand([...script, ...args], platform, runtime), cwd }];
  });
}

/** A scratch home and project inside Tare's own folder, with the reference servers set up for every client. */
export function demoEnvironment(real: Environment): Environment {
  const root = path.join(real.dataDir, 'demo');
  fs.mkdirSync(path.join(root, 'home', 'demo-project', '.git'), { recursive: true, mode: 0o700 });
  const home = fs.realpathSync(path.join(root, 'home'));
  const cwd = path.join(home, 'demo-project');
  const variables = {
    ...Object.fromEntries(
      KEPT_VARIABLES.flatMap((name) => (real.variables[name] ? [[name, real.variables[name]]] : [])),
    ),
    ...homeVariables(home, real.platform),
    TARE_HOME: path.join(root, 'data'),
    TARE_SYSTEM_DIR: path.join(root, 'system'),
  };
  const environment = environmentOf({ home, cwd, variables, platform: real.platform });
  const servers = referenceServers(environment);
  for (const { file, text } of CLIENTS.map((client) => client.demoConfig(environment, servers))) {
    // What a person has switched stays, unless Tare has moved and the entries lead nowhere.
    const written = fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
    const programs = [...written.matchAll(/"(?:[^"\\]|\\.)*"/g)].map(([quoted]) => String(JSON.parse(quoted)));
    if (written && programs.filter((value) => path.isAbsolute(value)).every((value) => fs.existsSync(value))) continue;
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
  }
  for (const [name, text] of Object.entries(DEMO_ITEMS)) {
    const file = path.join(cwd, name);
    if (fs.existsSync(file)) continue;
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
  }
  return environment;
}
