import fc from 'fast-check';
import { commandOf, eachOf, type Files, sometimes, spoilt, words } from './generate.ts';

const NAMES = ['p', 'q'];
const MARKETS = ['cloned', 'local'];
const IDS = [
  ...MARKETS.flatMap((market) => NAMES.map((name) => `${market}-${name}@${market}`)),
  'k@skills-dir',
  'j@skills-dir',
];

export const enabledPlugins = (percent: number): fc.Arbitrary<object> =>
  eachOf(IDS, () => sometimes(percent, fc.constantFrom<unknown>(true, true, true, true, true, false, ['^1'])));

export const pluginConfigs = eachOf(IDS, () => sometimes(50, fc.constant({ options: { PLACE: 'option' } })));

/** The tool that is named after its place shows what an option came to. */
const serversOf = (plugin: string, place: string): fc.Arbitrary<object> =>
  fc.tuple(words('m m n'), fc.constantFrom(place, place, `${place}_\${user_config.PLACE}`)).chain(([name, shown]) => {
    const [command, ...args] = commandOf(plugin, shown);
    return fc.record({ [name]: spoilt(8, fc.constant({ command, args }), [{ args: 'x' }, { timeout: 0 }]) });
  });

const option = fc.record({
  type: fc.constant('string'),
  title: sometimes(95, fc.constant('Place')),
  description: fc.constant('Where'),
  default: sometimes(50, fc.constant('default')),
  required: sometimes(40, fc.boolean()),
});

export function pluginIn(folder: string, name: string, place: string): fc.Arbitrary<Files> {
  const manifest = fc.record({
    name: fc.constant(name),
    mcpServers: sometimes(
      40,
      fc.oneof(serversOf(name, `${place}_manifest`), words('./more.json ./more.json more.json')),
    ),
    userConfig: sometimes(60, fc.record({ PLACE: option })),
    defaultEnabled: sometimes(10, fc.boolean()),
  });
  const flaws = [{ version: 1 }, { author: 'me' }, { skills: 'skills' }, { dependencies: ['absent'] }, { name: 'a b' }];
  const file = (mark: string): fc.Arbitrary<object> =>
    serversOf(name, `${place}_${mark}`).chain((mcpServers) => fc.constantFrom(mcpServers, { mcpServers }));
  return fc.record({
    [`${folder}/README.md`]: fc.constant('A plugin.'),
    [`${folder}/.claude-plugin/plugin.json`]: sometimes(70, spoilt(15, manifest, flaws)),
    [`${folder}/.mcp.json`]: sometimes(60, file('file')),
    [`${folder}/more.json`]: file('more'),
  });
}

export const together = (...parts: fc.Arbitrary<Files>[]): fc.Arbitrary<Files> =>
  fc.tuple(...parts).map((all) => Object.assign({}, ...all));

/** A marketplace that was cloned and one on this disk, with their plugins installed, and one among the user's skills. */
export function installedPlugins(root: string): fc.Arbitrary<Files> {
  const plugins = 'home/.claude/plugins';
  const folderOf = (market: string): string => (market === 'local' ? 'market' : `${plugins}/marketplaces/${market}`);
  const all = MARKETS.flatMap((market) =>
    NAMES.map((short) => ({
      market,
      name: `${market}-${short}`,
      cache: `${plugins}/cache/${market}/${market}-${short}/1.0.0`,
    })),
  );
  const listing = (market: string): fc.Arbitrary<Files> => {
    const entries = all
      .filter((plugin) => plugin.market === market)
      .map(({ name }) => {
        const given = {
          name: fc.constant(name),
          source: fc.constant(`./${name}`),
          strict: sometimes(25, fc.boolean()),
        };
        return sometimes(85, fc.record({ ...given, mcpServers: sometimes(50, serversOf(name, 'market')) }));
      });
    return fc.tuple(...entries).map((listed) => ({
      [`${folderOf(market)}/.claude-plugin/marketplace.json`]: {
        name: market,
        owner: { name: 'Tare' },
        plugins: listed.filter(Boolean),
      },
    }));
  };
  const known = (market: string, source: object): object => ({
    source,
    installLocation: `${root}/${folderOf(market)}`,
    lastUpdated: '2026-01-01T00:00:00.000Z',
  });
  const installs = all.map(({ market, name, cache }) => [
    `${name}@${market}`,
    [{ scope: 'user', installPath: `${root}/${cache}`, version: '1.0.0' }],
  ]);
  return together(
    fc.constant({
      [`${plugins}/installed_plugins.json`]: { version: 2, plugins: Object.fromEntries(installs) },
      [`${plugins}/known_marketplaces.json`]: {
        cloned: known('cloned', { source: 'github', repo: 'example/cloned' }),
        local: known('local', { source: 'directory', path: `${root}/market` }),
      },
    }),
    ...MARKETS.map(listing),
    ...all.flatMap(({ market, name, cache }) => [
      pluginIn(cache, name, 'cache'),
      pluginIn(`${folderOf(market)}/${name}`, name, 'source'),
    ]),
    pluginIn('home/.claude/skills/kit', 'k', 'skills'),
  );
}
