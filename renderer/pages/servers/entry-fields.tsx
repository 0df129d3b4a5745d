import { Plus, X } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import {
  type EntrySettings,
  SETTING_TITLES,
  type Setting,
  settingsFor,
  settingsGiven,
} from '../../../shared/base/entry-settings.ts';
import type { Pair } from '../../../shared/base/server-spec.ts';
import { plainLine } from '../../../shared/inventory/format.ts';
import type { Scope } from '../../../shared/inventory/inventory.ts';
import { scopeTitle } from '../../common/scope-picker.tsx';
import { type EntryForm, openAnswers, TRANSPORTS } from '../../common/servers/entry-form.ts';
import { isTimeout } from '../../common/servers/entry-options.ts';
import { Button, Field, Segments } from '../../parts/controls.tsx';
import { useInventory } from '../../state/drafted-context.tsx';
import { useEditing, Veiled } from './veiled.tsx';

const VARIABLE = /^(?:\w+ )?\$?\{(?:input:[\w-]+|[\w:]+)\}$/;

interface ValueProps {
  label: string;
  value: string;
  harmless: boolean;
  onChange(value: string): void;
}

function PairValue({ label, value, harmless, onChange }: ValueProps): ReactNode {
  const { editing, handlers } = useEditing();
  return (
    <input
      {...handlers}
      className={harmless || editing ? 'field mono' : 'field mono concealed'}
      aria-label={label}
      placeholder="Value"
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}

interface PairsProps {
  noun: 'Variable' | 'Header';
  pairs: Pair[];
  /** Values that the engine has shown, and so has already masked where it must. */
  harmless: readonly string[];
  onChange(pairs: Pair[]): void;
}

function PairFields({ noun, pairs, harmless, onChange }: PairsProps): ReactNode {
  const rows = pairs.map(([name, value], position) => ({ name, value, position, label: `${noun} ${position + 1}` }));
  return (
    <div className="pairs">
      {rows.map(({ name, value, position, label }) => (
        <div key={position} className="pair">
          <Field
            mono
            aria-label={`${label} name`}
            placeholder="Name"
            value={name}
            onChange={(typed) => onChange(pairs.with(position, [typed, value]))}
          />
          <PairValue
            label={`${label} value`}
            value={value}
            harmless={harmless.includes(value) || VARIABLE.test(value)}
            onChange={(typed) => onChange(pairs.with(position, [name, typed]))}
          />
          <Button look="icon" aria-label={`Remove ${label}`} onClick={() => onChange(pairs.toSpliced(position, 1))}>
            <X />
          </Button>
        </div>
      ))}
      <Button look="link" onClick={() => onChange([...pairs, ['', '']])}>
        <Plus />
        Add a {noun.toLowerCase()}
      </Button>
    </div>
  );
}

interface PartProps {
  form: EntryForm;
  onChange(fields: Partial<EntryForm>): void;
}

function AnswerFields({ form, prompts, onChange }: PartProps & Pick<FieldsProps, 'prompts'>): ReactNode {
  const answers = openAnswers(form);
  if (answers.length === 0) return null;
  const described = new Map(Object.entries(prompts ?? {}));
  return (
    <>
      <span>Asks for</span>
      <div className="pairs">
        {answers.map(([id, answer]) => {
          const title = plainLine(described.get(id) ?? id);
          const withAnswer = (typed: string): Pair[] => [...new Map(form.answers).set(id, typed)];
          return (
            <div key={id} className="pair titled-pair">
              <span className="muted">{title}</span>
              <PairValue
                label={title}
                value={answer}
                harmless={VARIABLE.test(answer)}
                onChange={(typed) => onChange({ answers: withAnswer(typed) })}
              />
            </div>
          );
        })}
      </div>
    </>
  );
}

function optionTitle(setting: Setting): string {
  if (setting === 'signIn') return 'Never sign in';
  const title = SETTING_TITLES[setting].replace(/^./, (letter) => letter.toUpperCase());
  return isTimeout(setting) ? `${title}, in seconds` : title;
}

function OptionFields({ form: { transport, options }, onChange }: PartProps): ReactNode {
  const given = settingsGiven(settingsFor(transport, options as EntrySettings));
  if (given.length === 0) return null;
  return (
    <>
      <span>Options</span>
      <div className="pairs">
        {given.map((setting) => {
          const { [setting]: value = '', ...others } = options;
          const title = optionTitle(setting);
          return (
            <div key={setting} className="pair titled-pair">
              <span className="muted">{title}</span>
              {setting === 'signIn' ? (
                <span />
              ) : (
                <PairValue
                  label={title}
                  value={value}
                  harmless={setting !== 'clientSecret' || VARIABLE.test(value)}
                  onChange={(typed) => onChange({ options: { ...options, [setting]: typed } })}
                />
              )}
              <Button look="icon" aria-label={`Remove ${title}`} onClick={() => onChange({ options: others })}>
                <X />
              </Button>
            </div>
          );
        })}
      </div>
    </>
  );
}

interface FieldsProps {
  /** What a snippet says of the inputs that it asks for. */
  prompts?: Record<string, string>;
  form: EntryForm;
  nameIsFixed: boolean;
  harmless: readonly string[];
  /** The files that the chosen scope leads to. */
  destination: ReactNode;
  onChange(form: EntryForm): void;
}

export function EntryFields({ form, prompts, nameIsFixed, harmless, destination, onChange }: FieldsProps): ReactNode {
  const { scopes, servers } = useInventory();
  const id = useId();
  const set = (fields: Partial<EntryForm>): void => onChange({ ...form, ...fields });
  // A gateway's line is made for the file that it is in, so such an entry cannot move.
  const stays = nameIsFixed && servers.some(({ name, slim }) => name === form.name && slim);
  const offered = scopes.filter(({ scope }) => !stays || scope === form.scope);
  const scopeTitles = Object.fromEntries(offered.map(({ scope }) => [scope, scopeTitle(scope)]));
  return (
    <>
      <label htmlFor={`${id}-name`}>Name</label>
      <div className="entry-name">
        <Field
          id={`${id}-name`}
          disabled={nameIsFixed}
          value={nameIsFixed ? plainLine(form.name) : form.name}
          onChange={(typed) => set({ name: typed })}
        />
        <Segments
          label="Transport"
          value={form.transport}
          titles={TRANSPORTS}
          onPick={(transport) => set({ transport })}
        />
      </div>
      {form.transport === 'stdio' ? (
        <>
          <label htmlFor={`${id}-command`}>Command</label>
          <Veiled
            as="textarea"
            text={form.commandLine}
            id={`${id}-command`}
            placeholder="npx -y @modelcontextprotocol/server-memory"
            onChange={(commandLine) => set({ commandLine })}
          />
          <span>Environment</span>
          <PairFields noun="Variable" pairs={form.env} harmless={harmless} onChange={(env) => set({ env })} />
        </>
      ) : (
        <>
          <label htmlFor={`${id}-url`}>URL</label>
          <Veiled
            as="input"
            text={form.url}
            id={`${id}-url`}
            placeholder="https://example.com/mcp"
            onChange={(url) => set({ url })}
          />
          <span>Headers</span>
          <PairFields noun="Header" pairs={form.headers} harmless={harmless} onChange={(headers) => set({ headers })} />
        </>
      )}
      <AnswerFields form={form} prompts={prompts} onChange={set} />
      <OptionFields form={form} onChange={set} />
      <span>Save to</span>
      <div className="entry-scope">
        <Segments
          label="Save to"
          value={form.scope}
          titles={scopeTitles as Record<Scope, string>}
          onPick={(scope) => set({ scope })}
        />
        <small>{destination}</small>
      </div>
    </>
  );
}
