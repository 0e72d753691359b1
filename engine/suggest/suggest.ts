// The one matcher: for each column of a table, the properties that it may be, and the one to propose.
import { distinctBy } from '../model/collections';
import { type Entity, named, namesOf, type Ontology, ownersOf, type Property } from '../model/ontology';
import { Refusal } from '../model/refusal';
import type { ColumnProfile } from '../model/table';
import { didYouMean, quoted } from '../model/wording';
import { claimsIn } from './claims';
import { type ClueOptions, Clues, type StudiedColumn } from './clues';
import { type Experience, keyHolders, NO_EXPERIENCE } from './experience';
import { assign, type Claim, doubtingCloseCalls } from './match/assign';
import { type Candidate, targetName } from './match/candidate';
import { typeFit } from './match/reading';
import { type Outline, outlineTable, type TableToMap } from './outline';

const CANDIDATES = 10;
/** What is left of a score where another column has the property. */
const TAKEN = 0.8;

export interface Suggestion {
  column: StudiedColumn;
  /** Absent where nothing is likely enough to propose. */
  target?: Candidate;
  /** Best first. */
  candidates: Candidate[];
}

export interface Suggested {
  outline: Outline;
  suggestions: Suggestion[];
  /** The subject's entity is only the one that fits least badly. */
  isGuess: boolean;
}

export interface SuggestOptions extends Pick<ClueOptions, 'entity' | 'isStrict'> {
  experience?: Experience;
}

function settle(clues: Clues, claimed: Claim<ColumnProfile>[], subject?: Entity): Suggestion[] {
  const claims = doubtingCloseCalls(claimed);
  const byColumn = Map.groupBy(claims, ({ column }) => column);
  const targets = assign(claims);
  const taken = new Set([...targets.values()].map(targetName));
  const spare = (subject?.properties ?? []).filter(({ name }) => !taken.has(`${subject?.name}.${name}`));
  return clues.columns.map((column) => {
    const target = targets.get(column);
    const others = (byColumn.get(column) ?? []).map(({ candidate }) =>
      taken.has(targetName(candidate)) ? { ...candidate, score: candidate.score * TAKEN } : candidate,
    );
    const lastResorts = (spare.length > CANDIDATES ? [] : spare)
      .filter(
        ({ type }) => type !== 'enum' && typeFit(clues.matcher.read(column), type) > (type === 'text' ? 0.9 : 0.8),
      )
      .map(({ name }) => ({
        owner: subject?.name ?? '',
        property: name,
        score: 0.08,
        reason: 'Its type fits, and no column has it yet.',
      }));
    const ranked = [...(target ? [target] : []), ...[...others, ...lastResorts].sort((a, b) => b.score - a.score)];
    return { column, target, candidates: distinctBy(ranked, targetName).slice(0, CANDIDATES) };
  });
}

export async function suggest(table: TableToMap, ontology: Ontology, options: SuggestOptions = {}): Promise<Suggested> {
  const { entity, experience = NO_EXPERIENCE } = options;
  if (entity !== undefined && !named(ontology.entities, entity))
    throw new Refusal(`The ontology has no entity ${quoted(entity)}.${didYouMean(entity, namesOf(ontology.entities))}`);
  const values = await table.facts.commonValues();
  const columns = table.profile.columns.map((column) => ({ ...column, values: values.get(column.name) ?? [] }));
  const holders = await keyHolders(columns, experience);
  const clues = new Clues(columns, ontology, { ...options, holders, precedents: experience.precedents });
  const outline = await outlineTable({ ...table, profile: { ...table.profile, columns } }, ontology, clues);
  return {
    outline,
    suggestions: settle(clues, claimsIn(clues, outline), outline.subject.entity),
    isGuess: clues.isGuess,
  };
}

/** Chooses other targets, each by its name among the column's candidates. Null maps the column to nothing. */
export function withChoices(suggested: Suggested, choices: ReadonlyMap<string, string | null>): Suggested {
  const suggestions = suggested.suggestions.map((suggestion) => {
    const choice = choices.get(suggestion.column.name);
    if (choice === undefined) return suggestion;
    return { ...suggestion, target: suggestion.candidates.find((candidate) => targetName(candidate) === choice) };
  });
  return { ...suggested, suggestions };
}

export const propertyOf = (ontology: Ontology, { owner, property }: Candidate): Property | undefined =>
  named(named(ownersOf(ontology), owner)?.properties ?? [], property);
