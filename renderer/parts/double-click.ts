/**
 * The second click of a double click would land on whatever the first one put under the pointer: the next step's button,
 * or the backdrop of a dialog that has just opened. So it reaches nothing but the switch that the first one moved.
 */
export function oneActionPerDoubleClick(): void {
  let flicked: Element | null = null;
  const listener = (event: MouseEvent): void => {
    const control = event.target instanceof Element ? event.target.closest('.switch') : null;
    if (event.detail <= 1) flicked = control;
    else if (!control || control !== flicked) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  };
  window.addEventListener('click', listener, { capture: true });
}
