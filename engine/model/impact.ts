import { renameCarrier } from './carry-renames';
import { diffOntologies, type OntologyChange } from './diff-ontology';
import { judge, touches } from './judge';
import type { Mapping } from './mapping';
import type { Ontology } from './ontology';
import { type Impact, type Status, worseOf } from './status';
import { withoutGuess } from './wording';

export interface MappingUnderReview {
  id: string;
  mapping: Mapping;
  status: Status;
  /** The ontology as it was when the mapping was last reviewed. */
  reviewedOn: Ontology;
}

export interface Consequence extends Impact {
  mappingId: string;
  /** The mapping with its references renamed, if any were. */
  rewritten?: Mapping;
}

/** What saving `after` over `before` does to each mapping that it touches. A status only ever gets worse. */
export function consequencesOf(
  before: Ontology,
  after: Ontology,
  mappings: readonly MappingUnderReview[],
): Consequence[] {
  const carry = renameCarrier(before, after);
  const diffs = new Map<Ontology, OntologyChange[]>();
  const changesSince = (ontology: Ontology): OntologyChange[] => {
    const changes = diffs.get(ontology) ?? diffOntologies(ontology, after).filter(({ effect }) => effect !== 'none');
    diffs.set(ontology, changes);
    return changes;
  };
  return mappings.flatMap(({ id, mapping, status, reviewedOn }) => {
    const carried = carry(mapping);
    const rewritten = JSON.stringify(carried) === JSON.stringify(mapping) ? undefined : carried;
    const verdict = judge(carried, after, changesSince(reviewedOn));
    const worst = worseOf(status, verdict.status);
    const isMended = status === 'invalid' && verdict.status !== 'invalid';
    const isTouched =
      rewritten ||
      (isMended && judge(mapping, before, []).status === 'invalid') ||
      worst !== status ||
      changesSince(before).some((change) => touches(change, carried));
    const reasons = isMended
      ? ['It fits the ontology again. Re-validate it after this Save.']
      : verdict.reasons.map(withoutGuess);
    return isTouched
      ? [{ kind: 'mapping', mappingId: id, name: mapping.name, before: status, status: worst, reasons, rewritten }]
      : [];
  });
}
