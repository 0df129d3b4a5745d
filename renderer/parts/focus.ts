import type { KeyboardEvent } from 'react';

/** For a control that is about to go, and would take the focus with it. */
export const focusPage = (): void => document.querySelector('main')?.focus({ preventScroll: true });

/** Up and Down go to the neighbouring line, so that a long list needs no tabbing. */
export function stepThrough(
  selector: string,
  event: KeyboardEvent<HTMLElement>,
  controlOf = (line: HTMLElement): HTMLElement | null | undefined => line,
): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || !(event.target instanceof HTMLElement)) return;
  const column = [...document.querySelectorAll<HTMLElement>(selector)];
  const next = column[column.indexOf(event.target.closest(selector) ?? event.target) + step];
  if (next) controlOf(next)?.focus();
  event.preventDefault();
}
