import { X } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Button } from '../parts/controls.tsx';
import { focusPage } from '../parts/focus.ts';
import { Scrolling } from '../parts/scrolling.tsx';
import { showNotice, useStore } from '../state/store.ts';

interface ModalProps {
  title: ReactNode;
  description: ReactNode;
  wide?: boolean;
  /** It holds typed work, which a stray click beside it must not lose. */
  guarded?: boolean;
  footer?: ReactNode;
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

export function Modal({ title, description, wide, guarded, footer, children, onClose }: ModalProps): ReactNode {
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
            <Dialog.Description>{description}</Dialog.Description>
            <Button look="icon" aria-label="Close" onClick={onClose}>
              <X />
            </Button>
          </div>
          {children && <Scrolling className="modal-body">{children}</Scrolling>}
          {footer && <div className="modal-foot">{footer}</div>}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
