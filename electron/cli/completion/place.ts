import type { Command, Option } from 'commander';

/** What a command line says so far, and so what its next word is for. */
export interface Place {
  /** Undefined until it is named. */
  command?: Command;
  /** The command's own, then the program's. */
  options: Option[];
  /** The last value of each option, by its name in `Options`. */
  values: Map<string, string>;
  operands: string[];
  /** The option that the next word would be a value of. */
  open?: Option;
  /** After `--`. */
  literal: boolean;
}

export const optionNamed = ({ options }: Place, flag: string): Option | undefined =>
  options.find(({ long, short }) => flag === long || flag === short);

/** Reads the words as commander would, which cannot be given half a command line. */
export function placeAfter(program: Command, words: readonly string[]): Place {
  const optionsOf = (command: Command): Option[] => command.createHelp().visibleOptions(command);
  const place: Place = { options: optionsOf(program), values: new Map(), operands: [], literal: false };
  for (const word of words) {
    const { open, literal } = place;
    if (open && !(open.variadic && word.startsWith('-'))) {
      place.values.set(open.attributeName(), word);
      if (!open.variadic) place.open = undefined;
    } else if (!literal && word.startsWith('-')) {
      const [flag = '', ...value] = word.split('=');
      const option = optionNamed(place, flag);
      if (option) place.values.set(option.attributeName(), value.join('='));
      place.open = option?.required && value.length === 0 ? option : undefined;
      place.literal = word === '--';
    } else {
      const command = place.command ? undefined : program.commands.find((one) => one.name() === word);
      if (command) Object.assign(place, { command, options: [...command.options, ...place.options] });
      else place.operands.push(word);
    }
  }
  return place;
}
