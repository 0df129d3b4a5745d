import { Check, ChevronDown } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import { type ReactNode, useRef, useState } from 'react';
import { Button } from './controls.tsx';

interface MenuProps {
  /** Text gets the usual button. An element is the button itself. */
  trigger: ReactNode;
  align?: 'start' | 'end';
  onOpen?(): void;
  children: ReactNode;
}

export function Menu({ trigger, align = 'end', onOpen, children }: MenuProps): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  // It opens inside its button's landmark or dialog, where a screen reader looks for it.
  const [home, setHome] = useState<Element | null>();
  const toggle = (isOpen: boolean): void => {
    setHome(button.current?.closest('[role=dialog], main, aside, .draft-bar'));
    if (isOpen) onOpen?.();
  };
  return (
    // A modal menu injects a style element, which the content security policy forbids.
    <DropdownMenu.Root modal={false} onOpenChange={toggle}>
      <DropdownMenu.Trigger ref={button} asChild>
        {typeof trigger === 'string' ? (
          <Button>
            <span className="clip">{trigger}</span>
            <ChevronDown />
          </Button>
        ) : (
          trigger
        )}
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal container={home}>
        <DropdownMenu.Content className="menu divided framed" align={align} sideOffset={6} collisionPadding={8} loop>
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

export interface Choice<Value extends string> {
  value: Value;
  title: string;
  detail?: ReactNode;
}

interface ChoicesProps<Value extends string> {
  heading: string;
  value: Value | undefined;
  choices: Choice<Value>[];
  onPick(value: Value): void;
}

export function MenuChoices<Value extends string>({ heading, value, choices, onPick }: ChoicesProps<Value>): ReactNode {
  return (
    <DropdownMenu.RadioGroup
      className="menu-group"
      aria-label={heading}
      value={value}
      onValueChange={(picked) => picked !== value && onPick(picked as Value)}
    >
      <DropdownMenu.Label className="menu-heading">{heading}</DropdownMenu.Label>
      {choices.map((choice) => (
        <DropdownMenu.RadioItem key={choice.value} className="menu-item" value={choice.value}>
          <DropdownMenu.ItemIndicator className="menu-check">
            <Check />
          </DropdownMenu.ItemIndicator>
          {choice.title}
          {choice.detail && <small>{choice.detail}</small>}
        </DropdownMenu.RadioItem>
      ))}
    </DropdownMenu.RadioGroup>
  );
}

export function MenuActions({ children }: { children: ReactNode }): ReactNode {
  return <DropdownMenu.Group className="menu-group">{children}</DropdownMenu.Group>;
}

export function MenuAction({ onPick, children }: { onPick(): void; children: ReactNode }): ReactNode {
  return (
    <DropdownMenu.Item className="menu-item" onSelect={() => onPick()}>
      {children}
    </DropdownMenu.Item>
  );
}
