import { ChevronDown } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { plainLine, plainText } from '../../../shared/inventory/format.ts';
import type { SlimMode } from '../../../shared/inventory/slim-settings.ts';
import type { SlimPlacement } from '../../../shared/slim.ts';
import { useProse } from '../../common/short-paths.ts';
import { Button, Field, Switch } from '../../parts/controls.tsx';
import { formatExact } from '../../parts/figures.ts';
import { Menu, MenuChoices } from '../../parts/menu.tsx';
import { NO_EDIT, type ToolEdit } from '../../state/slim-settings.ts';
import { isFoundBySearch } from '../../state/wrappers.ts';

export interface ToolEditorProps {
  placement: SlimPlacement;
  mode: SlimMode;
  edit: ToolEdit;
  domains: readonly string[];
  onEdit(change: Partial<ToolEdit>): void;
}

/** A domain becomes part of a tool's name, where providers take few characters. */
const asDomain = (text: string): string => text.toLowerCase().replace(/[^a-z0-9_]/g, '_');

function DomainField({ placement, edit, domains, onEdit }: ToolEditorProps): ReactNode {
  const choose = (
    <Button aria-label="Existing domains">
      Existing
      <ChevronDown />
    </Button>
  );
  return (
    <div className="slim-domain row">
      <label className="row">
        Move to domain
        <Field
          mono
          spellCheck={false}
          maxLength={32}
          placeholder={plainLine(placement.domain)}
          value={edit.domain ?? ''}
          onChange={(typed) => onEdit({ domain: asDomain(typed) || null })}
        />
      </label>
      <Menu trigger={choose} align="start">
        <MenuChoices
          heading="Move to"
          value={edit.domain ?? placement.domain}
          choices={domains.map((value) => ({ value, title: plainLine(value) }))}
          onPick={(domain) => onEdit({ domain })}
        />
      </Menu>
    </div>
  );
}

function describeSaving(placement: SlimPlacement, rewritten: boolean): string {
  const { tokens, tokensUnedited } = placement;
  if (isFoundBySearch(placement))
    return 'It is sent only when a search finds it, so other words save nothing up front.';
  if (!placement.enabled && tokens === 0) return 'It is switched off, so no search finds it.';
  if (!rewritten) return `The server's own. With it the tool takes ${formatExact(tokens)} tokens.`;
  if (tokens === tokensUnedited) return "Yours takes as many tokens as the server's own.";
  const verb = tokens < tokensUnedited ? 'saves' : 'adds';
  return `Yours ${verb} ${formatExact(Math.abs(tokensUnedited - tokens))} tokens: ${tokensUnedited} → ${tokens}.`;
}

const reveal = (editor: HTMLElement | null): void => void editor?.scrollIntoView({ block: 'nearest' });

export function ToolEditor(props: ToolEditorProps): ReactNode {
  const { placement, mode, edit, onEdit } = props;
  const prose = useProse();
  const own = plainText(placement.description);
  // An empty field is a step on the way to other words, and no edit.
  const [text, setText] = useState(edit.description ?? own);
  const type = (typed: string): void => {
    setText(typed);
    onEdit({ description: typed === own || typed.trim() === '' ? null : typed });
  };
  const reset = (): void => {
    setText(own);
    onEdit(NO_EDIT);
  };
  const edited = edit.domain !== null || edit.description !== null || edit.unwrapped;
  return (
    <div className="slim-editor stack" ref={reveal}>
      <textarea
        className="field"
        aria-label="Description"
        placeholder="Left empty, the server's own description stays."
        value={text}
        onChange={(event) => type(event.target.value)}
      />
      <div className="slim-editor-line row wrapping">
        <small className="muted" role="status">
          {describeSaving(placement, edit.description !== null)}
        </small>
        <Button look="small" aria-disabled={!edited} onClick={reset}>
          Reset this tool
        </Button>
      </div>
      {placement.keptWhole && !edit.unwrapped && (
        <small>Stays a tool of its own: {prose(placement.keptWhole).replace(/\.?$/, '.')}</small>
      )}
      {mode !== 'trim' && (
        <div className="slim-editor-line row wrapping">
          <div className="slim-unwrap row">
            <Switch label="Keep whole" on={edit.unwrapped} onSwitch={(unwrapped) => onEdit({ unwrapped })} />
            Keep whole <small className="muted">with its own name and definition</small>
          </div>
          {mode === 'group' && !edit.unwrapped && <DomainField {...props} />}
        </div>
      )}
    </div>
  );
}
