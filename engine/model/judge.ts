// Apart from status.ts, so that a page which only shows statuses is spared the checks and the formula language.
import { checkFit } from './check-mapping';
import { own } from './collections';
import type { OntologyChange } from './diff-ontology';
import { errorsOf, messagesOf } from './issue';
import { fileTypeOf, type Mapping } from './mapping';
import type { Ontology } from './ontology';
import type { Verdict } from './status';

export function touches({ kind, owner, property }: OntologyChange, mapping: Mapping): boolean {
  const users = {
    entities: mapping.nodes.filter(({ entity }) => entity === owner),
    relationships: mapping.relations.filter(({ relationship }) => relationship === owner),
    events: mapping.events.filter(({ event }) => event === owner),
  }[kind];
  // A log may name any property of its subject.
  if (fileTypeOf(mapping) === 'transactional-log' && users[0] && users[0] === mapping.nodes[0]) return true;
  return users.some(({ properties }) => property === undefined || own(properties, property));
}

/** `changes` lead from the revision that the mapping was last reviewed on to `ontology`. */
export function judge(mapping: Mapping, ontology: Ontology, changes: readonly OntologyChange[]): Verdict {
  const errors = errorsOf(checkFit(mapping, ontology));
  if (errors.length) return { status: 'invalid', reasons: messagesOf(errors) };
  return verdictAfter(changes.filter((change) => touches(change, mapping)));
}

/** For something that still fits the ontology, after these changes to what it uses. */
export function verdictAfter(changes: readonly OntologyChange[]): Verdict {
  const felt = changes.filter(({ effect }) => effect === 'renamed' || effect === 'reshaped');
  const status = felt.some(({ effect }) => effect === 'reshaped') ? 'pending_review' : felt.length ? 'stale' : 'valid';
  return { status, reasons: felt.map(({ text }) => text) };
}
