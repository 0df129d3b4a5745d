import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { ITEM_LABELS } from '../../shared/inventory/items.ts';
import { CAP_VALUES, capIn } from '../../shared/inventory/result-cap.ts';
import { SLIM_MODES } from '../../shared/inventory/slim-settings.ts';
import { REPORT_FORMATS } from '../../shared/report.ts';
import type { Environment } from '../base/environment.ts';
import { TareError } from '../base/errors.ts';
import { unknownName } from '../base/nearest.ts';
import { CONSENT_FLAGS } from './common/consents.ts';
import { numberOf } from './common/options.ts';
import { EXIT, print } from './common/output.ts';
import { SCRIPTS, SHELLS } from './completion/scripts.ts';

/** Gives the exit status. Each command says which options it has declared. */
type Run = (environment: Environment, options: never, args: string[]) => Promise<number>;

export interface Definition {
  description: string;
  examples: string[];
  /** Adds its own arguments and options. */
  declare?(self: Command): Command;
  load(): Promise<Run>;
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const writing = (self: Command): Command =>
  Object.values(CONSENT_FLAGS).reduce((result, { flag, help }) => result.option(flag, help), self);

const budgeted = (self: Command): Command =>
  self
    .option('--budget <tokens|percent>', 'default: the one in .tare.json, else your own')
    .option('--request', 'count the whole request, and not only its tools')
    .option('--loaded', 'count every tool that is on as loaded')
    .option('--mcp-only', 'count only what the servers add')
    .option('--max-age <hours>', 'older figures count as unmeasured (default: 24)', numberOf('hours', 0, 1e6));

const days = (): Option =>
  new Option('--days <days>', 'how far back to read the history (default: 30)').argParser(numberOf('days', 1, 3650));

function cap(text: string): number | 'off' {
  const value = text === 'off' ? text : capIn(text);
  if (value === undefined) throw new InvalidArgumentError(`Give ${CAP_VALUES}, or off.`);
  return value;
}

const switching = (position: 'on' | 'off', examples: string[]): Definition => ({
  description: `switch tools, a whole server, skills, subagents, plugins or instruction files ${position}`,
  examples,
  declare: (self) =>
    Object.values(ITEM_LABELS).reduce(
      (result, { flag, title }) => result.option(`--${flag} <names...>`, title.toLowerCase()),
      writing(self)
        .arguments('[server] [tools...]')
        .option('--builtin <names...>', "the client's own tools")
        .option(
          '--except <dirs...>',
          `with --scope user: ${position} by default, and ${position === 'on' ? 'off' : 'on'} in these projects`,
        ),
    ),
  load: async () => async (environment, options, args) =>
    (await import('./commands/switch.ts')).switchTo(environment, options, args, position === 'on'),
});

/** In the order of the help. */
export const COMMANDS: Record<string, Definition> = {
  open: {
    description: 'open the window (the default)',
    examples: ['tare', 'tare --demo'],
    declare: (self) => self.allowExcessArguments(),
    load:
      async () =>
      async (environment, options, [word]) => {
        // Whatever is not a command ends up here.
        if (word !== undefined) throw unknownName('command', word, Object.keys(COMMANDS));
        return (await import('./commands/open.ts')).open(environment, options);
      },
  },
  list: {
    description: 'what the request carries, with figures; without --connect, from the last measurement',
    examples: [
      'tare list --connect',
      'tare list --client opencode --counter o200k --json',
      'tare list --format markdown > tools.md',
    ],
    declare: (self) =>
      self
        .option('--all', 'every tool and item, as in a pipe')
        .addOption(
          new Option('--format <format>', 'print the report as a file, to keep or share').choices(REPORT_FORMATS),
        ),
    load: async () => (await import('./commands/list.ts')).list,
  },
  advise: {
    description: 'the biggest savings, with no budget needed',
    examples: ['tare advise --connect', 'tare advise --apply --dry-run'],
    declare: (self) =>
      writing(self).option('--apply', 'write those that the history shows to be safe').addOption(days()),
    load: async () => (await import('./commands/advise.ts')).adviseOn,
  },
  off: switching('off', [
    'tare off github create_issue fork_repository',
    'tare off notion --scope user',
    'tare off playwright --scope user --except ~/web ~/admin',
    'tare off --builtin WebSearch --dry-run',
    'tare off --skill release-notes --file docs/style.md',
  ]),
  on: switching('on', ['tare on github create_issue', 'tare on notion']),
  only: {
    description: "these tools on, and the server's others off",
    examples: ['tare only github get_issue list_issues', 'tare only filesystem --read-only'],
    declare: (self) =>
      writing(self).arguments('<server> [tools...]').option('--read-only', 'keep the tools that only read'),
    load: async () => (await import('./commands/only.ts')).only,
  },
  projects: {
    description: 'all your projects: the request of each, its budget, and which servers and plugins it uses',
    examples: ['tare projects --connect', 'tare projects --keep-used --dry-run'],
    declare: (self) =>
      writing(self).option('--keep-used', 'keep each server and plugin only where the history shows it used'),
    load: async () => (await import('./commands/projects.ts')).projects,
  },
  history: {
    description: 'the changes that Tare has made, newest first; --project and --client narrow them',
    examples: ['tare history', 'tare history --project . --client codex'],
    load: async () => (await import('./commands/history.ts')).history,
  },
  undo: {
    description: 'take back a change, by default the newest',
    examples: ['tare undo', 'tare undo --project .', 'tare undo 255b5ec391b2 --dry-run'],
    declare: (self) => self.arguments('[id]'),
    load: async () => (await import('./commands/history.ts')).undo,
  },
  redo: {
    description: 'make an undone change again, by default the last one undone',
    examples: ['tare redo'],
    declare: (self) => self.arguments('[id]'),
    load: async () => (await import('./commands/history.ts')).redo,
  },
  check: {
    description: 'is this project within its budget?',
    examples: [
      'tare check --budget 10% --mcp-only --connect',
      'tare check --budget 16000 --connect --trust --save',
      'tare check --request --budget 25%',
      'tare check --request --budget 25% --save --scope user    # yours, for all projects',
      'tare check --budget none --save --scope local            # but not for this one',
      'tare check',
      'tare check --base main --format markdown                 # what a pull request adds',
    ],
    declare: (self) =>
      budgeted(self)
        .option('--save', "write the budget, and a snapshot of the project's servers, to .tare.json")
        .option('--base <revision>', 'also list what has changed since this git revision')
        .addOption(
          new Option('--format <format>', "for a pull request's comment or a job's summary").choices(['markdown']),
        ),
    load: async () => (await import('./commands/check.ts')).check,
  },
  sync: {
    description: "write the project's servers, and the team's profile, into each of the team's clients",
    examples: ['tare sync --to claude-code opencode codex --profile core --connect', 'tare sync --dry-run'],
    declare: (self) =>
      writing(self)
        .option('--to <clients...>', 'also name these clients in .tare.json')
        .option('--profile <name>', "name this profile there, of the team's, as the one that has to hold"),
    load: async () => (await import('./commands/sync.ts')).sync,
  },
  copy: {
    description: 'copy servers to another client, with their switches',
    examples: [
      'tare copy github linear --to opencode',
      'tare copy notion --client codex --to claude-code --scope user',
    ],
    declare: (self) =>
      writing(self).arguments('<servers...>').requiredOption('--to <client>', 'the client that gets them'),
    load: async () => (await import('./commands/copy.ts')).copy,
  },
  fit: {
    description: 'propose what to switch off to get under the budget',
    examples: [
      'tare fit --budget 16000',
      'tare fit --request --budget 25%',
      'tare fit --budget 10% --keep github --apply',
    ],
    declare: (self) =>
      writing(budgeted(self))
        .option('--apply', 'write the proposal')
        .option('--keep <names...>', 'tools, servers or items to leave on, beside those marked Keep')
        .option('--builtins', 'let built-ins go too, though they may be in use')
        .addOption(days()),
    load: async () => (await import('./commands/fit.ts')).fitToBudget,
  },
  hook: {
    description: 'a start-up hook that tells you when a project goes over budget or grows by a tenth',
    examples: ['tare hook install', 'tare hook install --client codex --refresh', 'tare hook remove'],
    declare: (self) =>
      self
        .arguments('[install|remove]')
        .allowExcessArguments()
        .option('--refresh', 'also measure trusted servers with stale figures, after a session has started')
        .option('--no-refresh', 'take that back'),
    load:
      async () =>
      async (environment, options, [verb, ...rest]) => {
        // A client waits for `run`, so it loads nothing that writes.
        if (verb === 'run') return (await import('./commands/hook-run.ts')).runHook(environment, options);
        if (verb === 'refresh')
          return (await import('./commands/hook-run.ts')).refreshFigures(environment, options, rest);
        return (await import('./commands/hook.ts')).hook(environment, options, verb, rest);
      },
  },
  verify: {
    description: "run the installed client against a mock model, and compare its request with Tare's figures",
    examples: ['tare verify --connect'],
    load: async () => (await import('./commands/verify.ts')).verifyClient,
  },
  usage: {
    description: "the use of each tool, skill, subagent and plugin, from the client's own history",
    examples: ['tare usage --days 7'],
    declare: (self) =>
      self
        .addOption(days())
        .option('--all-projects', 'count the sessions of every project')
        .option('--all', 'a line for each that was not used too, as in a pipe'),
    load: async () => (await import('./commands/usage.ts')).usage,
  },
  profile: {
    description: 'named sets of tools: save, use, list, delete or export',
    examples: [
      'tare profile save core --scope project',
      'tare profile save lean --off playwright github/fork_repository',
      'tare profile use core',
      'tare profile export review --take-out',
    ],
    declare: (self) =>
      writing(self)
        .arguments('<save|use|list|delete|export> [name]')
        .addOption(
          new Option('--new-tools <on|off>', 'save: for tools and servers that come later').choices(['on', 'off']),
        )
        .option(
          '--off <names...>',
          'save: an overlay that only switches these off: SERVER, SERVER/TOOL, a built-in or an item',
        )
        .option('--only-off', 'save: an overlay that only switches off what is off now')
        .option('--with-personal', "save: also name your own servers and items in the team's file")
        .option('--take-out', "export: also take the tools out of the main agent's request"),
    load: async () => (await import('./commands/profile.ts')).profile,
  },
  run: {
    description: 'one session of claude, opencode or codex with a profile; no config is written',
    examples: [
      'tare run lean -- claude',
      'tare run review -- codex exec "Review the last commit"',
      'tare run lean --dry-run -- opencode',
    ],
    declare: (self) =>
      self.usage('[options] <profile> -- <client> [its arguments...]').arguments('[profile] [client] [words...]'),
    load: async () => (await import('./commands/run.ts')).run,
  },
  'new-tools': {
    description: 'whether the tools that a server adds later are on',
    examples: ['tare new-tools off github'],
    declare: (self) => writing(self).arguments('<on|off> <server>'),
    load: async () => (await import('./commands/new-tools.ts')).newTools,
  },
  slim: {
    description: 'keep every tool for fewer tokens; without --mode, show what each mode would save',
    examples: [
      'tare slim',
      'tare slim --apply',
      'tare slim notion --mode group',
      'tare slim playwright --max-result 4000',
      'tare slim notion --mode off',
    ],
    declare: (self) =>
      self
        .arguments('[servers...]')
        .option('--apply', 'write the recommended modes')
        .addOption(new Option('--mode <mode>', 'off gives back the original entry').choices(SLIM_MODES))
        .option(
          '--max-result <tokens|off>',
          'cut longer results to their head and tail; the model can ask for the rest',
          cap,
        )
        .option('--group <TOOL=DOMAIN>', 'group: move a tool to another domain', collect)
        .option('--describe <TOOL=TEXT>', "rewrite a tool's description; no TEXT takes that back", collect)
        .option('--unwrap <tool>', 'group, search: keep this tool whole', collect)
        .option('--wrap <tool>', 'take back an --unwrap', collect),
    load: async () => (await import('./commands/slim.ts')).slim,
  },
  // Listed for the help alone: the gateway starts before any of this is loaded.
  serve: {
    description: 'the gateway, which clients start; tare slim writes its options',
    examples: ['tare serve --client opencode --server notion --mode trim -- npx -y @notionhq/notion-mcp-server'],
    declare: (self) => self.allowUnknownOption().allowExcessArguments(),
    load: () => Promise.reject(new TareError('usage', 'serve has to be the first word: tare serve --client …')),
  },
  measure: {
    description: "for a server's author: what each tool costs, in each client, and gates for CI",
    examples: [
      'tare measure -- node server.js',
      'tare measure --save tare-baseline.json -- node server.js',
      'tare measure --baseline tare-baseline.json --max-growth 5% -- node server.js',
      'tare measure --vary PROFILE=core,full -- npx some-mcp-server',
      // biome-ignore lint/suspicious/noTemplateCurlyInString: this is what a person types.
      "tare measure --header 'Authorization: Bearer ${TOKEN}' https://example.com/mcp",
    ],
    declare: (self) =>
      self
        .usage('[options] URL | -- COMMAND…')
        .arguments('<command...>')
        .option('--budget <tokens>', 'the most for all tools, loaded, and the instructions')
        .option('--max-tool <tokens>', 'the most for any one tool, loaded')
        .option('--save <file>', 'write a baseline')
        .option('--baseline <file>', 'say what has grown since this one')
        .option('--max-growth <tokens|percent>', 'the most that the loaded total may have grown (default: 0)')
        .option('--vary <NAME=a,b,…>', 'run it once with each value of this variable', collect)
        .option('--header <NAME: VALUE>', 'for a URL; Tare fills in variables, as in the example', collect)
        .option('--name <name>', "its name in a client's config (default: server)")
        .option('--all', 'every tool, as in a pipe')
        .addOption(new Option('--format <format>', "markdown suits a job's summary").choices(['markdown', 'json'])),
    load: async () => (await import('./commands/measure.ts')).measure,
  },
  'sign-in': {
    description: 'sign in to a remote server in the browser, and list its tools',
    examples: ['tare sign-in linear', 'tare sign-in linear --token-file'],
    declare: (self) =>
      self
        .arguments('<server>')
        .option('--token-file', 'with no keyring, keep the tokens in a private file')
        .option('--oauth-scope <scopes>', 'sign in afresh, and also ask for these'),
    load: async () => (await import('./commands/sign-in.ts')).signInTo,
  },
  'sign-out': {
    description: "revoke and remove a server's tokens",
    examples: ['tare sign-out linear', 'tare sign-out https://mcp.linear.app/mcp'],
    declare: (self) => self.arguments('<server>'),
    load: async () => (await import('./commands/sign-in.ts')).signOutOf,
  },
  completion: {
    description: 'print the script that completes commands, flags and names in your shell',
    examples: [
      'eval "$(tare completion bash)"    # in ~/.bashrc',
      'eval "$(tare completion zsh)"     # in ~/.zshrc, after compinit',
      'tare completion fish > ~/.config/fish/completions/tare.fish',
    ],
    declare: (self) => self.addArgument(new Argument('<shell>').choices(SHELLS)),
    load:
      async () =>
      async (_environment, _options, [shell]) => {
        print(SHELLS.filter((name) => name === shell).map((name) => SCRIPTS[name]));
        return EXIT.done;
      },
  },
};
