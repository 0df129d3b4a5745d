import './cap-field.css';
import { type ReactNode, useId, useState } from 'react';
import { CAP_VALUES, capIn } from '../../../shared/inventory/result-cap.ts';
import { Field } from '../../parts/controls.tsx';

interface CapFieldProps {
  value: number | undefined;
  onChange(value: number | undefined): void;
  onWrong(isWrong: boolean): void;
}

const isWrong = (text: string): boolean => text.trim() !== '' && capIn(text) === undefined;

export function CapField({ value, onChange, onWrong }: CapFieldProps): ReactNode {
  const helpId = useId();
  const [text, setText] = useState(value === undefined ? '' : String(value));
  const type = (typed: string): void => {
    setText(typed);
    onWrong(isWrong(typed));
    if (!isWrong(typed)) onChange(capIn(typed));
  };
  return (
    <div className="slim-cap row wrapping">
      <label className="row">
        Cap on results
        <Field
          inputMode="numeric"
          placeholder="No cap"
          value={text}
          aria-invalid={isWrong(text)}
          aria-describedby={helpId}
          onChange={type}
        />
      </label>
      <small id={helpId} className={isWrong(text) ? 'danger' : 'muted'} aria-live="polite">
        {isWrong(text)
          ? `Type ${CAP_VALUES}, or leave it empty.`
          : 'In tokens, with any mode. A longer result keeps its head and tail, and one more tool reads the rest.'}
      </small>
    </div>
  );
}
