import { TareError } from '../../base/errors.ts';
import type { Site } from '../../clients/kit/client.ts';
import { checkoutOf } from '../../clients/kit/config/folders.ts';
import { Git } from '../../files/revision/git.ts';

/** Git, at the top of the checkout that the project is in. */
export function gitAt(site: Site): Git {
  const root = checkoutOf(site)?.root;
  if (root !== undefined) return new Git(root, site.environment);
  throw new TareError(
    'usage',
    `${site.project} is in no git repository, so it has no revisions. Run this in a clone, or leave out --base.`,
  );
}
