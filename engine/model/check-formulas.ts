import { describeProblem, type FormulaScope, type LookupShape, problemWith } from '../formula/check';
import { errorAt, type Issue } from './issue';
import { mappedValues } from './mapped-values';
import type { Mapping } from './mapping';
import type { Ontology } from './ontology';

/** A lookup's own formulas use no lookup, so that none can depend on itself. */
export const formulaScopeOf = (mapping: Mapping, lookups?: readonly LookupShape[]): FormulaScope => ({
  columns: mapping.columns,
  melts: mapping.melt !== undefined,
  lookups: mapping.type === 'lookup' ? [] : lookups,
});

/** With an ontology, each formula's type must suit its property too. */
export function checkFormulas(
  mapping: Mapping,
  { ontology, lookups }: { ontology?: Ontology; lookups?: readonly LookupShape[] } = {},
): Issue[] {
  const scope = formulaScopeOf(mapping, lookups);
  return mappedValues(mapping, ontology).flatMap(({ value: { formula }, path, target, type }) => {
    const problem = formula === undefined ? undefined : problemWith(formula, scope, type);
    return problem
      ? [errorAt(path, 'bad_formula', `The formula for ${target}, ${describeProblem(formula ?? '', problem)}`)]
      : [];
  });
}
