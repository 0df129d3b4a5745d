import { Plus, X } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import type { Pair } from '../../../shared/base/server-spec.ts';
import { plainLine } from '../../../shared/inventory/format.ts';
import type { Scope } from '../../../shared/inventory/inventory.ts';
import { scopeTitle } from '../../common/scope-picker.tsx';
import { type EntryForm, TRANSPORTS } from '../../common/servers/entry-form.ts';
import { Button, Field, Segments } from '../../parts/controls.tsx';
import { useInventory } from '../../state/drafted-context.tsx';
import { useEditing, Veiled } from './veiled.tsx';

const VARIABLE = /^(?:\w+ )?\$?\{[\w:]+\}$/;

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

interface FieldsProps {
  form: EntryForm;
  nameIsFixed: boolean;
  harmless: readonly string[];
  /** The files that the chosen scope leads to. */
  destination: ReactNode;
  onChange(form: EntryForm): void;
}

export function EntryFields({ form, nameIsFixed, harmless, destination, onChange }: FieldsProps): ReactNode {
  const { scopes } = useInventory();
  const id = useId();
  const set = (fields: Partial<EntryForm>): void => onChange({ ...form, ...fields });
  const scopeTitles = Object.fromEntries(scopes.map(({ scope }) => [scope, scopeTitle(scope)]));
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
