// In auto mode, Claude Code lists deny rules in every request. So a rule has a cost of its own.
import type { ToolRef } from '../../../shared/inventory/inventory.ts';
import type { Counter } from '../../base/counters/counter.ts';
import { stringsOf, valueAt } from '../../base/json.ts';
import type { Pricing } from '../kit/client.ts';
import { setting } from '../kit/config/layers.ts';
import type { Measured } from '../kit/measured.ts';
import { measuredText } from '../kit/pricing/builtins.ts';
import { isBefore } from '../kit/rules/names.ts';
import type { Config } from './config.ts';
import { hasAutoMode } from './models.ts';
import { isSound, Rules, wireName } from './rules.ts';

const FIRST_IN_AUTO_MODE = '2.1.228';

/** A rule against the whole of one of these is not listed. */
const UNLISTED = ['WebFetch', 'WebSearch'];

/** A project's files cannot choose auto mode, or tell its check anything. */
const ownSettings = ({ settings }: Config): Config['settings'] =>
  settings.filter(({ scope }) => scope === 'user' || scope === 'managed');

/** `planning` is plan mode with auto mode's check at work. */
export function autoModeOf(config: Config, version: string, model: string): 'on' | 'planning' | 'off' {
  const { settings, site } = config;
  const isDisabled = settings.some(({ value }) =>
    [valueAt(value, 'disableAutoMode'), valueAt(value, 'permissions', 'disableAutoMode')].includes('disable'),
  );
  if (isDisabled || !hasAutoMode(model)) return 'off';
  const own = ownSettings(config);
  const heeded = settings.filter(
    (layer) => own.includes(layer) || valueAt(layer.value, 'permissions', 'defaultMode') !== 'auto',
  );
  const isDefault = site.session === 'interactive' && !isBefore(version, FIRST_IN_AUTO_MODE);
  const mode = setting(heeded, 'permissions', 'defaultMode') ?? (isDefault && 'auto');
  if (mode === 'plan') return setting(settings, 'useAutoModeDuringPlan') === false ? 'off' : 'planning';
  return mode === 'auto' ? 'on' : 'off';
}

/** Rules from the command line are not listed. */
function listedPatterns(config: Config, rules: Rules): ReadonlySet<string> {
  const { site, settings } = config;
  if (!site.invocation) return rules.deny.patterns;
  return new Rules({ ...config, settings: settings.filter(({ file }) => file !== site.invocation?.file) }).deny
    .patterns;
}

export function denyListOf(config: Config, rules: Rules, measured: Measured, counter: Counter): Pricing['denyList'] {
  const textOf = (name: string): number => measuredText(measured, name, counter);
  const lineOf = (rule: string): number => counter.count(`- ${rule}\n`);
  const denyLineOf = (pattern: string): number => (UNLISTED.includes(pattern) ? 0 : lineOf(pattern));
  const sum = (lines: number[]): number => lines.reduce((total, line) => total + line, 0);
  /** What a person has told the check in their own words stands under the same heading. */
  const sectionOf = (key: string, heading: string): number => {
    const told = ownSettings(config).flatMap(({ value }) => stringsOf(valueAt(value, 'autoMode', key)));
    const lines = told.filter((rule) => rule !== '$defaults').map(lineOf);
    return lines.length > 0 ? textOf(heading) + sum(lines) : 0;
  };

  return (tools) => {
    const sections = sectionOf('hard_deny', 'hardRules') + sectionOf('soft_deny', 'softRules');
    const patternsOf = (tool: ToolRef): string[] => [
      ...new Set(rules.deny.matching(tool).map(({ pattern }) => pattern)),
    ];
    const covered = new Map<string, number>();
    for (const pattern of tools.flatMap(patternsOf)) covered.set(pattern, (covered.get(pattern) ?? 0) + 1);
    const lines = new Map(
      [...listedPatterns(config, rules)].filter(isSound).map((pattern) => [pattern, denyLineOf(pattern)]),
    );
    return {
      always: sections > 0 ? textOf('rulesHeading') + sections : 0,
      heading: textOf('deniedRules') + (sections > 0 ? 0 : textOf('rulesHeading')),
      lines: sum([...lines.values()]),
      whileOff(tool): number {
        const patterns = patternsOf(tool);
        if (patterns.length === 0) return denyLineOf(wireName(tool));
        return sum(patterns.map((pattern) => (lines.get(pattern) ?? 0) / (covered.get(pattern) ?? 1)));
      },
    };
  };
}
