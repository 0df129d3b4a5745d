import { ToggleGroup } from 'radix-ui';
import type { ComponentProps, ReactNode } from 'react';

interface ButtonProps extends ComponentProps<'button'> {
  look?: 'plain' | 'primary' | 'small' | 'link' | 'icon';
}

export function Button({ look = 'plain', ...rest }: ButtonProps): ReactNode {
  return <button type="button" {...rest} className={`button button-${look}`} />;
}

interface FieldProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  mono?: boolean;
  onChange(text: string): void;
}

export function Field({ mono, onChange, ...rest }: FieldProps): ReactNode {
  return (
    <input className={mono ? 'field mono' : 'field'} {...rest} onChange={(event) => onChange(event.target.value)} />
  );
}

interface SwitchProps<Position> {
  label: string;
  on: Position;
  disabled?: boolean;
  onSwitch(on: boolean): void;
}

export function Switch({ label, on, disabled, onSwitch }: SwitchProps<boolean>): ReactNode {
  return (
    <button
      type="button"
      role="switch"
      className="switch"
      aria-label={label}
      aria-checked={on}
      disabled={disabled}
      onClick={() => onSwitch(!on)}
    />
  );
}

/** A checkbox underneath, since ARIA's switch has no mixed state. From mixed it goes off, which grants nothing. */
export function GroupSwitch({ label, on, onSwitch }: SwitchProps<boolean | 'mixed'>): ReactNode {
  return (
    // biome-ignore lint/a11y/useSemanticElements: an input takes its mixed state only from a script.
    <button
      type="button"
      role="checkbox"
      className="switch"
      aria-label={label}
      aria-checked={on}
      onClick={() => onSwitch(on === false)}
    />
  );
}

interface SegmentsProps<Value extends string> {
  label: string;
  value: Value;
  titles: Record<Value, string>;
  onPick(value: NoInfer<Value>): void;
}

export function Segments<Value extends string>({ label, value, titles, onPick }: SegmentsProps<Value>): ReactNode {
  return (
    <ToggleGroup.Root
      type="single"
      className="segments"
      aria-label={label}
      value={value}
      onValueChange={(picked) => picked && onPick(picked as Value)}
    >
      {Object.entries<string>(titles).map(([key, title]) => (
        <ToggleGroup.Item key={key} value={key}>
          {title}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}

export type Tone = 'plain' | 'strong' | 'accent' | 'warning' | 'danger';

export function Tag({ tone = 'plain', ...rest }: { tone?: Tone } & ComponentProps<'span'>): ReactNode {
  return <span {...rest} className={`tag tone-${tone}`} />;
}
