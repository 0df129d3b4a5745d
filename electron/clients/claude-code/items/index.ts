import type { ItemProvider } from '../../kit/client.ts';
import { connectorItems } from './connectors.ts';
import type { ItemContext } from './context.ts';
import { hookItems } from './hooks.ts';
import { instructionItems } from './instructions.ts';
import { otherItems } from './other.ts';
import { pluginItems } from './plugins.ts';
import { skillItems } from './skills.ts';
import { subagentItems } from './subagents.ts';

const PROVIDERS = [instructionItems, skillItems, subagentItems, pluginItems, hookItems, connectorItems, otherItems];

export const itemProviders = (context: ItemContext): ItemProvider[] => PROVIDERS.map((provider) => provider(context));
