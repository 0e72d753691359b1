// How the prompt and the tools put things into words.
import { explainFormula } from '../engine/formula/explain';
import { callsOf } from '../engine/formula/parse';
import { isEvent, isRelationship, type Owner } from '../engine/model/ontology';
import { listed, quoted } from '../engine/model/wording';

/** Enough for any one answer, and little enough for a small model's context. */
export const MOST_LINES = 40;

export function bullets(lines: readonly string[]): string {
  const more = lines.length > MOST_LINES ? [`… and ${lines.length - MOST_LINES} more.`] : [];
  return [...lines.slice(0, MOST_LINES), ...more].map((line) => `- ${line}`).join('\n');
}

export const inWords = (formula: string): string =>
  callsOf(formula).length ? explainFormula(formula) : quoted(formula);

export const describeOwner = (owner: Owner, properties = owner.properties, most = MOST_LINES): string => {
  const shape = isRelationship(owner)
    ? `${owner.from} → ${owner.cardinality} ${owner.to}`
    : isEvent(owner)
      ? `${owner.kind ?? 'regular'} event of ${owner.subject}`
      : `key: ${owner.key?.join(', ') || 'none'}`;
  const typed = listed(
    properties.map(({ name, type }) => `${name} (${type})`),
    most,
  );
  return `${owner.name} (${shape})${typed && `: ${typed}`}`;
};
