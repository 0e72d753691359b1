// Suggestions as the command line prints them and the console shows them.
import type { Ontology } from '../model/ontology';
import { targetName } from './match/candidate';
import { matchValues, type ValueMatch } from './match/enum-values';
import { propertyOf, type Suggested } from './suggest';

/** Matching cells to a long enum takes time, and the candidates further down are seldom chosen. */
const CANDIDATES_WITH_VALUES = 3;

export interface ReportedCandidate {
  target: string;
  score: number;
  reason: string;
  /** For an enum: the cells that it does not list. */
  values?: ValueMatch[];
}

export interface ReportedColumn {
  header: string;
  column: string;
  target: string | null;
  candidates: ReportedCandidate[];
}

export interface AutomapReport {
  entity: string | null;
  suggestions: ReportedColumn[];
}

export function reportOf({ outline, suggestions }: Suggested, ontology: Ontology, showsCells: boolean): AutomapReport {
  return {
    entity: outline.subject.entity?.name ?? null,
    suggestions: suggestions.map(({ column: { header, name, values }, target, candidates }) => ({
      header,
      column: name,
      target: target ? targetName(target) : null,
      candidates: candidates.map((candidate, index) => {
        const property = showsCells && index < CANDIDATES_WITH_VALUES ? propertyOf(ontology, candidate) : undefined;
        return {
          target: targetName(candidate),
          score: Math.round(candidate.score * 100) / 100,
          reason: candidate.reason,
          values: property?.type === 'enum' ? matchValues(values, property) : undefined,
        };
      }),
    })),
  };
}
