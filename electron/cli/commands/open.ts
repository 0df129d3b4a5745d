import type { Environment } from '../../base/environment.ts';
import { hasDisplay } from '../../base/runtime/display.ts';
import { projectFolder } from '../../engine/read/target.ts';
import type { Options } from '../common/options.ts';
import { warn } from '../common/output.ts';
import { list } from './list.ts';

export async function open(environment: Environment, options: Options): Promise<number> {
  const report = (why?: string): Promise<number> => {
    if (why) warn([`${why}, so here is the same report in the terminal.`, '']);
    // Asking for the demo is asking for its servers, and a report has no button to press.
    return list(environment, { ...options, connect: options.connect ?? options.demo });
  };
  if (options.json) return report();
  if (!hasDisplay(environment)) return report('There is no display to open the window on');
  const values = {
    project: projectFolder(environment, options.project),
    client: options.client,
    'client-version': options.clientVersion,
    session: options.session,
    model: options.model,
    counter: options.counter,
    window: options.window,
  };
  const args = Object.entries(values).flatMap(([name, value]) => (value === undefined ? [] : [`--${name}=${value}`]));
  const { openWindow } = await import('../../base/runtime/open-window.ts');
  const status = await openWindow(options.demo ? [...args, '--demo'] : args, environment);
  return status ?? report('The window did not open');
}
