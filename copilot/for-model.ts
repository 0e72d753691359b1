import { LIMITS } from '../engine/model/limits';
import type { Card } from './cards/card';
import type { ToolOutcome } from './tools/define';

const MOST_SENTENCES = 15;
const MOST_CHARACTERS = 6_000;

export interface ToolResult {
  ok: boolean;
  summary: string;
  cards?: object[];
  details?: unknown;
}

/** Picks what a model may know of a card: its sentences, and the dry run's counts and codes. */
function digest(card: Card): object {
  const { kind, title } = card;
  const [changes, notes] = card.quotesCells ? [[], []] : [card.changes, card.notes];
  const evidence = card.kind === 'mapping' ? card.evidence : undefined;
  const problems = evidence?.problems.map(({ code, column, count }) => ({ code, column, count }));
  return {
    kind,
    title,
    changes: changes.slice(0, MOST_SENTENCES),
    notes: notes.slice(0, MOST_SENTENCES),
    dryRun: evidence && {
      rows: evidence.rows,
      totalRows: evidence.totalRows,
      filtered: evidence.filtered,
      nodes: evidence.nodes,
      edges: evidence.edges,
      events: evidence.events,
      vault: evidence.vault,
      problems,
    },
  };
}

/** The one filter between tools and a model: beyond a column's few samples, no cell passes. */
export function forModel({ summary, cards, details }: ToolOutcome, sampleCount: number): ToolResult {
  const limitSamples = (key: string, value: unknown): unknown =>
    key === 'samples' && Array.isArray(value)
      ? value
          .slice(0, Math.min(sampleCount, LIMITS.samples))
          .map((sample) => String(sample).slice(0, LIMITS.sampleLength))
      : value;
  const filtered = JSON.stringify(details ?? null, limitSamples);
  return {
    ok: true,
    summary: summary.slice(0, MOST_CHARACTERS),
    cards: cards?.map(digest),
    details: details && filtered.length <= MOST_CHARACTERS ? JSON.parse(filtered) : undefined,
  };
}
