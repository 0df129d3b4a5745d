import { LoaderCircle, X } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { type ComponentProps, type ReactNode, type SyntheticEvent, useEffect, useRef, useState } from 'react';
import { Button } from '../parts/controls.tsx';
import { focusPage } from '../parts/focus.ts';
import { Scrolling } from '../parts/scrolling.tsx';
import { showNotice, useStore } from '../state/store.ts';

export interface ModalProps {
  title: ReactNode;
  description: ReactNode;
  wide?: boolean;
  /** It holds typed work, which a stray click beside it must not lose. Once it is edited, Escape asks. */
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

const isEdit = ({ type, target }: SyntheticEvent): boolean =>
  target instanceof Element &&
  (type === 'click' ? target.closest('form button, [role=radio]') !== null : !target.matches('[type=search]'));

function DiscardQuestion({ onKeep, onDiscard }: { onKeep(): void; onDiscard(): void }): ReactNode {
  return (
    <div className="modal-foot row wrapping">
      <b className="spacer" role="alert">
        Discard what you have entered here?
      </b>
      <Button onClick={onDiscard}>Discard</Button>
      <Button look="primary" autoFocus onClick={onKeep}>
        Keep editing
      </Button>
    </div>
  );
}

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
  const edited = useRef(false);
  /** While Escape's question stands: what had the focus. */
  const [asking, setAsking] = useState<Element | null>(null);

  useEffect(dropGoodNews, []);

  const noteEdit = (event: SyntheticEvent): void => {
    if (!guarded || !isEdit(event)) return;
    edited.current = true;
    setAsking(null);
  };
  const keepEditing = (): void => {
    setAsking(null);
    if (asking instanceof HTMLElement) asking.focus();
  };
  const onEscape = (event: KeyboardEvent): void => {
    if (isFilledSearch(event.target) || edited.current) event.preventDefault();
    if (isFilledSearch(event.target) || !edited.current) return;
    if (asking) keepEditing();
    else setAsking(document.activeElement);
  };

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
        <div className="backdrop" aria-hidden onClick={guarded ? undefined : onClose} />
        <Dialog.Content
          ref={content}
          className={wide ? 'modal modal-wide' : 'modal'}
          onOpenAutoFocus={takeFocus}
          onCloseAutoFocus={returnFocus}
          onEscapeKeyDown={onEscape}
          // A press cannot tell that it is the second of a double click, so the backdrop's click closes.
          onInteractOutside={(event) => event.preventDefault()}
          onChange={noteEdit}
          onClick={noteEdit}
        >
          <div className="modal-head">
            <Dialog.Title>{title}</Dialog.Title>
            <Dialog.Description className="muted">{description}</Dialog.Description>
            <Button look="icon" aria-label="Close" onClick={onClose}>
              <X />
            </Button>
          </div>
          {children && <Scrolling className="modal-body stack">{children}</Scrolling>}
          {asking && <DiscardQuestion onKeep={keepEditing} onDiscard={onClose} />}
          {!asking && (footer || confirm) && (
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
