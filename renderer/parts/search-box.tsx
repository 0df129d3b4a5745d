import { Search } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { plural } from '../../shared/inventory/format.ts';

interface SearchBoxProps {
  query: string;
  noun: string;
  /** How many there are, or what to say in place of that. */
  count: number | string;
  onQuery(query: string): void;
}

export function SearchBox({ query, noun, count, onQuery }: SearchBoxProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const focusOnShortcut = (event: KeyboardEvent): void => {
      const typing = event.target instanceof HTMLInputElement;
      const wanted = event.ctrlKey || event.metaKey ? event.key === 'f' : event.key === '/' && !typing;
      if (!wanted || document.querySelector('[role=dialog], [role=menu]')) return;
      event.preventDefault();
      input.current?.focus();
      input.current?.select();
    };
    window.addEventListener('keydown', focusOnShortcut);
    return () => window.removeEventListener('keydown', focusOnShortcut);
  }, []);

  return (
    <label className="search row">
      <Search className="muted" />
      <input
        ref={input}
        type="search"
        aria-label={`Search ${noun}s`}
        placeholder={`Search ${typeof count === 'string' ? count : plural(count, noun)}`}
        value={query}
        onChange={(event) => onQuery(event.target.value)}
      />
      {query === '' && <kbd aria-hidden>/</kbd>}
    </label>
  );
}
