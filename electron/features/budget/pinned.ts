// Whether an entry names one release of its server, so that what it lists cannot change while the entry stays.
import type { Launch } from '../../mcp/protocol/listing.ts';

interface Runner {
  /** The words that start it. */
  start: RegExp;
  /** Flags whose value is the package, where the command has another name. */
  naming?: RegExp;
  /** Flags that take no value. Any other is taken to have one. */
  bare: RegExp;
  exact: RegExp;
}

const COMMIT = /[#@][0-9a-f]{40}(?:#|$)/;

const RUNNERS: readonly Runner[] = [
  {
    start: /^(?:npx|bunx|pnpx|npm (?:exec|x)|(?:pnpm|yarn) dlx|bun x)$/,
    naming: /^(?:-p|--package)$/,
    bare: /^(?:-[yqs]|--(?:yes|quiet|silent|bun|offline|prefer-\w+|ignore-scripts|no-[\w-]+)?)$/,
    exact: /.@v?\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/,
  },
  {
    start: /^(?:uvx|uv tool run|pipx run)$/,
    naming: /^(?:--from|--spec)$/,
    bare: /^(?:-q|--(?:quiet|isolated|offline|refresh|native-tls|no-[\w-]+)?)$/,
    exact: /^[\w.[\],-]+(?:==|@)\d+(?:\.\d+)+[\w.+]*$/,
  },
  {
    start: /^(?:docker|podman)(?: container)? run$/,
    bare: /^(?:-[itq]+|--(?:rm|init|interactive|tty|quiet|read-only|privileged))$/,
    exact: /(?:@sha256:[0-9a-f]{64}|:v?\d+\.\d+\.\d+(?:-[\w.-]+)?)$/,
  },
  { start: /^go run$/, bare: /^$/, exact: /@v\d+\.\d+\.\d+(?:-[\w.-]+)?$/ },
];

function pinsPackage({ naming, bare, exact }: Runner, args: readonly string[]): boolean {
  const named: string[] = [];
  let at = 0;
  for (; args[at]?.startsWith('-'); at += 1) {
    const [flag = '', joined] = args[at]?.split(/=(.*)/) ?? [];
    const value = joined ?? (bare.test(flag) ? undefined : args[++at]);
    if (value !== undefined && naming?.test(flag)) named.push(value);
  }
  const packages = named.length > 0 ? named : [args[at] ?? ''];
  // A pinned bridge says nothing of the remote server behind it.
  const bridges = args.slice(at + 1).some((word) => /^(?:https?|wss?):\/\//.test(word));
  return !bridges && packages.every((name) => exact.test(name) || COMMIT.test(name));
}

/** False wherever that cannot be told, as for a remote server, a script or an installed program. */
export function pinsVersion(launch: Launch): boolean {
  if (launch.transport !== 'stdio') return false;
  const all = [launch.command, ...launch.args];
  const [program = '', ...args] = /^cmd(?:\.exe)? \/c /i.test(all.join(' ')) ? all.slice(2) : all;
  const name = program.replace(/^.*[\\/]/, '').replace(/\.(?:exe|cmd)$/i, '');
  return [0, 1, 2].some((length) => {
    const runner = RUNNERS.find(({ start }) => start.test([name, ...args.slice(0, length)].join(' ')));
    return runner !== undefined && pinsPackage(runner, args.slice(length));
  });
}
