import { distance } from 'fastest-levenshtein';
import { isObject, isString, type JsonObject, parsed, valueAt } from '../base/json.ts';
import type { RawTool } from '../mcp/protocol/listing.ts';
import { descriptionOf } from '../mcp/protocol/mcp-tools.ts';
import { finderOf } from './finder.ts';
import type { Presentation, Wrapper } from './presentation.ts';
import { shapeOf } from './schemas/shape.ts';
import { trimSchema } from './schemas/trim.ts';
import { undeclaredIn } from './schemas/undeclared.ts';
import { type Check, checkFor } from './schemas/validate.ts';

export type Route =
  | { kind: 'call'; name: string; arguments: unknown; operation: RawTool | null }
  | { kind: 'answer'; result: JsonObject };

/** Gemini CLI offers this with every tool, and passes it on. */
export const CLIENTS_ARGUMENTS: readonly string[] = ['wait_for_previous'];
const MAX_NEAREST = 3;
const MAX_COMPARED = 200;
const MAX_NAMES_LISTED = 200;

export const textResult = (text: string): JsonObject => ({ content: [{ type: 'text', text }] });
export const errorResult = (text: string): JsonObject => ({ ...textResult(text), isError: true });
const answer = (value: unknown): Route => ({ kind: 'answer', result: textResult(JSON.stringify(value)) });
const refusal = (text: string): Route => ({ kind: 'answer', result: errorResult(text) });

const schemaOf = ({ name, inputSchema }: RawTool): unknown => trimSchema(inputSchema, name) ?? { type: 'object' };
const manualOf = (tool: RawTool): JsonObject => ({
  name: tool.name,
  description: tool.description,
  inputSchema: schemaOf(tool),
});

/** A tool error with the whole definition, from which a model can mend its call. The schema is its last line. */
export function withSchema(message: string, operation: RawTool): JsonObject {
  return errorResult(
    `${message}\n${descriptionOf(operation)}\nThe arguments of ${operation.name} follow this schema:\n${JSON.stringify(schemaOf(operation))}`,
  );
}

/** Each choice is what to show, then other spellings of it. What was asked for is not repeated: it may be off. */
function nearest(asked: string, choices: readonly (readonly string[])[]): string {
  const wanted = asked.slice(0, MAX_COMPARED).toLowerCase();
  const gapTo = (spelling: string): number =>
    distance(wanted, spelling) / (spelling.includes(wanted) || wanted.includes(spelling) ? 10 : 1);
  const ranked = choices
    .map((spellings) => ({ shown: spellings[0], gap: Math.min(...spellings.map((one) => gapTo(one.toLowerCase()))) }))
    .sort((a, b) => a.gap - b.gap);
  const shown = ranked.slice(0, MAX_NEAREST).map((choice) => choice.shown);
  return shown.length === 0 ? '' : ` Nearest: ${shown.join('; ')}.`;
}

const textAt = (args: unknown, key: string): string => {
  const value = valueAt(args, key);
  return isString(value) ? value : '';
};

/** Some models write a free-form object as a string. */
const objectIn = (given: unknown): unknown => (isString(given) ? (parsed(given) ?? given) : (given ?? {}));

/** A tool whose whole definition the model has not been shown. */
interface Entry {
  tool: RawTool;
  /** Undefined for one that is listed in short. */
  wrapper?: Wrapper;
  check?: Check;
}

function checkOf({ inputSchema }: RawTool): Check {
  const [shape, check] = [shapeOf(inputSchema), checkFor(inputSchema)];
  return (args) => {
    const own = isObject(args) && CLIENTS_ARGUMENTS.some((name) => name in args && !shape.fields.has(name));
    const given = own
      ? Object.fromEntries(Object.entries(args).filter(([name]) => !CLIENTS_ARGUMENTS.includes(name)))
      : args;
    return undeclaredIn(given, shape) ?? check(given);
  };
}

const wayTo = ({ wrapper, tool }: Entry): string => `${wrapper?.tool.name} with action "${tool.name}"`;

/** Decides what becomes of a `tools/call`: a call to the server, or the gateway's own answer. */
export class Router {
  private readonly own: ReadonlyMap<string, RawTool>;
  private readonly wrappers: ReadonlyMap<string, Wrapper>;
  private readonly entries: ReadonlyMap<string, Entry>;
  /** The name of the tool that reads what a cap left out, if it is listed. */
  readonly reader: string | undefined;
  private find: ((query: string) => RawTool[]) | undefined;

  constructor({ own, shortened, wrappers }: Presentation) {
    this.own = new Map(own.map((tool) => [tool.name, tool]));
    this.wrappers = new Map(wrappers.map((wrapper) => [wrapper.tool.name, wrapper]));
    this.reader = wrappers.find(({ kind }) => kind === 'result')?.tool.name;
    const entries: Entry[] = [
      ...shortened.map((tool) => ({ tool })),
      ...wrappers.flatMap((wrapper) => wrapper.operations.map(({ tool }) => ({ tool, wrapper }))),
    ];
    this.entries = new Map(entries.map((entry) => [entry.tool.name, entry]));
  }

  route(name: string, args: unknown): Route {
    const entry = this.entries.get(name);
    if (entry && !entry.wrapper) return this.checked(entry, args);
    // No model is offered a wrapped tool by its own name, so this is a hook or a view, which knows its schema.
    if (entry || this.own.has(name)) return { kind: 'call', name, arguments: args, operation: null };
    const wrapper = this.wrappers.get(name);
    switch (wrapper?.kind) {
      // The cap answers its own tool before any call comes here.
      case 'result':
      case undefined:
        return this.unknownTool(name, [...this.own.keys(), ...this.wrappers.keys()]);
      case 'describe':
        return this.describe(textAt(args, 'name'));
      case 'search':
        return this.search(textAt(args, 'query'));
      case 'group':
        return this.through(wrapper, args, 'arguments');
      case 'execute':
        return this.through(wrapper, args, 'args');
    }
  }

  definitionOf(name: string): RawTool | undefined {
    return this.entries.get(name)?.tool ?? this.own.get(name);
  }

  private get operations(): Entry[] {
    return [...this.entries.values()].filter(({ wrapper }) => wrapper);
  }

  private unknownTool(name: string, names: string[]): Route {
    return refusal(
      `There is no such tool, or it is switched off.${nearest(
        name,
        names.map((known) => [known]),
      )}`,
    );
  }

  private checked(entry: Entry, args: unknown): Route {
    const { tool } = entry;
    entry.check ??= checkOf(tool);
    const cause = entry.check(args ?? {});
    if (cause !== null)
      return { kind: 'answer', result: withSchema(`Wrong arguments, so nothing was done. ${cause}`, tool) };
    return { kind: 'call', name: tool.name, arguments: args, operation: tool };
  }

  private through(wrapper: Wrapper, args: unknown, key: string): Route {
    const action = textAt(args, 'action');
    const entry = this.entries.get(action);
    if (this.own.has(action)) return refusal(`${action} is a tool of its own. Call it directly.`);
    if (!entry) {
      const choices = this.operations.map((one) => [wayTo(one), one.tool.name]);
      return refusal(`There is no such action, or it is switched off.${nearest(action, choices)}`);
    }
    if (entry.wrapper !== wrapper) return refusal(`That operation is in another tool. Call ${wayTo(entry)}.`);

    const wrong = (cause: string): Route => ({ kind: 'answer', result: withSchema(cause, entry.tool) });
    // Dropping an argument that is misplaced would make another call than the model meant, such as one unfiltered.
    const strays = Object.keys(args as JsonObject).filter(
      (name) => name !== key && name !== 'action' && !CLIENTS_ARGUMENTS.includes(name),
    );
    if (strays.length > 0) return wrong(`Arguments go inside "${key}". Found beside it: ${strays.join(', ')}.`);
    const inner = objectIn(valueAt(args, key));
    return isObject(inner) ? this.checked(entry, inner) : wrong(`"${key}" must be an object.`);
  }

  /** A model knows a tool by the name that its client gave it, which ends in the server's own. */
  private describe(asked: string): Route {
    const tools = [...this.entries.values()].map(({ tool }) => tool).concat([...this.own.values()]);
    const plain = (name: string): string => name.replace(/[^\p{L}\p{N}]/gu, '_');
    const [longest] = tools
      .filter(({ name }) => plain(asked).endsWith(`_${plain(name)}`))
      .sort((a, b) => b.name.length - a.name.length);
    const found =
      tools.find(({ name }) => name === asked) ?? tools.find(({ name }) => plain(name) === plain(asked)) ?? longest;
    return found ? answer(manualOf(found)) : this.unknownTool(asked, [...new Set(tools.map(({ name }) => name))]);
  }

  private search(query: string): Route {
    const tools = this.operations.map(({ tool }) => tool);
    this.find ??= finderOf(tools);
    const hits = this.find(query);
    if (hits.length > 0) return answer(hits.map(manualOf));
    const names = tools.slice(0, MAX_NAMES_LISTED).map(({ name }) => name);
    const more = tools.length > names.length ? `, and ${tools.length - names.length} more` : '';
    const text = `${query.trim() && 'Nothing matches. '}Search for a name to get its schema: ${names.join(', ')}${more}.`;
    return { kind: 'answer', result: textResult(text) };
  }
}
