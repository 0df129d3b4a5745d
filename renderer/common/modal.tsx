import { LoaderCircle, X } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { type ComponentProps, type ReactNode, useEffect, useRef, useState } from 'react';
import { Button } from '../parts/controls.tsx';
import { focusPage } from '../parts/focus.ts';
import { Scrolling } from '../parts/scrolling.tsx';
import { showNotice, useStore } from '../state/store.ts';

export interface ModalProps {
  title: ReactNode;
  description: ReactNode;
  wide?: boolean;
  /** It holds typed work, which a stray click beside it must not lose. */
  guarded?: boolean;
  /** What stands in the foot, before any buttons of `confirm`. */
  footer?: ReactNode;
  /** The main button. It brings one that closes the dialog, which `cancel` names. */
  confirm?: ComponentProps<'button'> & { label: string; busy?: boolean };
  cancel?: string;
  children?: ReactNode;
  onClose(): void;
}

/** What to give the focus back to. A menu's item is gone by then, so its menu's button stands in. */
function currentOpener(): Element | null {
  const menuButton = document.activeElement?.closest('[role=menu]')?.getAttribute('aria-labelledby');
  return menuButton ? document.getElementById(menuButton) : document.activeElement;
}

/** It is about the last step, and could cover the dialog's buttons. */
function dropGoodNews(): void {
  if (useStore.getState().notice?.tone === 'done') showNotice(null);
}

/** Escape there clears the search, and leaves the dialog open. */
const isFilledSearch = (target: EventTarget | null): boolean =>
  target instanceof HTMLInputElement && target.type === 'search' && target.value !== '';

function ConfirmButton({ label, busy, ...rest }: NonNullable<ModalProps['confirm']>): ReactNode {
  return (
    <Button look="primary" aria-disabled={busy} {...rest}>
      {busy && <LoaderCircle className="spin" />}
      {label}
    </Button>
  );
}

export function Modal(props: ModalProps): ReactNode {
  const { title, description, wide, guarded, footer, confirm, cancel = 'Cancel', children, onClose } = props;
  const [opener] = useState(currentOpener);
  const content = useRef<HTMLDivElement>(null);

  useEffect(dropGoodNews, []);

  // Never on a button, so that a held Enter cannot agree to anything.
  const takeFocus = (event: Event): void => {
    event.preventDefault();
    (content.current?.querySelector<HTMLElement>('.field:enabled') ?? content.current)?.focus();
  };
  const returnFocus = (event: Event): void => {
    event.preventDefault();
    if (document.querySelector('[role=dialog]')) return;
    if (opener instanceof HTMLElement && opener !== document.body) opener.focus();
    if (document.activeElement === document.body) focusPage();
  };

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        {/* Not Dialog.Overlay: it injects a style element, which the content security policy forbids. */}
        <div className="backdrop" />
        <Dialog.Content
          ref={content}
          className={wide ? 'modal modal-wide' : 'modal'}
          onOpenAutoFocus={takeFocus}
          onCloseAutoFocus={returnFocus}
          onEscapeKeyDown={(event) => isFilledSearch(event.target) && event.preventDefault()}
          onInteractOutside={(event) => guarded && event.preventDefault()}
        >
          <div className="modal-head">
            <Dialog.Title>{title}</Dialog.Title>
            <Dialog.Description className="muted">{description}</Dialog.Description>
            <Button look="icon" aria-label="Close" onClick={onClose}>
              <X />
            </Button>
          </div>
          {children && <Scrolling className="modal-body stack">{children}</Scrolling>}
          {(footer || confirm) && (
            <div className="modal-foot row wrapping">
              {footer}
              {confirm && <Button onClick={onClose}>{cancel}</Button>}
              {confirm && <ConfirmButton {...confirm} />}
            </div>
          )}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
