import { type HTMLAttributes, type ReactNode, useState } from 'react';
import { maskTyped } from './mask-typed.ts';

type Handlers = Pick<HTMLAttributes<HTMLElement>, 'onInput' | 'onKeyDown' | 'onPointerDown' | 'onBlur'>;

/** A paste leaves the focus in the field, and is no wish to see the text. A click, an arrow key or typing is. */
export function useEditing(): { editing: boolean; handlers: Handlers } {
  const [editing, setEditing] = useState(false);
  return {
    editing,
    handlers: {
      onInput: ({ nativeEvent }) => setEditing(!/^insertFrom/.test(nativeEvent.inputType)),
      onKeyDown: ({ key }) => setEditing(editing || /^(?:Arrow|Home|End)/.test(key)),
      onPointerDown: ({ button }) => setEditing(editing || button === 0),
      onBlur: () => setEditing(false),
    },
  };
}

interface VeiledProps extends Omit<HTMLAttributes<HTMLElement>, 'onChange'> {
  as: 'input' | 'textarea';
  text: string;
  placeholder: string;
  /** Secrets in it that only its meaning gives away. */
  known?: readonly string[];
  onChange(text: string): void;
}

/** Shows a field's text with its secrets masked, until a person edits it. */
export function Veiled({ as: Box, text, known, onChange, ...rest }: VeiledProps): ReactNode {
  const { editing, handlers } = useEditing();
  const shown = editing ? text : maskTyped(text, known);
  return (
    <div className="veiled">
      <Box
        className="field mono"
        {...rest}
        {...handlers}
        value={text}
        onChange={(event) => onChange(event.target.value)}
      />
      {shown !== text && (
        <div className="field mono veil" aria-hidden>
          {shown}
        </div>
      )}
    </div>
  );
}
