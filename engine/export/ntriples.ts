// RDF in the terms of the ontology's Turtle export.
import { own } from '../model/collections';
import type { Ontology } from '../model/ontology';
import type { Session } from '../run/session';
import { type GraphColumn, sqlOf } from '../sql/graph-tables';
import { aliased, join, literal, numbered, type Sql, sql } from '../sql/sql';
import { QUOTE_ESCAPES, replacedInTurn, writtenValue } from '../sql/write-value';
import { iri, iriOfOwner, XSD_TYPES } from '../turtle/terms';
import { writeLines } from './files';
import type { Edges, Elements, PropertyGraph } from './property-graph';

const DATA = 'urn:mapwright:data:';
const ESCAPES: [string, string][] = [...QUOTE_ESCAPES, ['\n', '\\n'], ['\r', '\\r']];
const NEW_LINE = literal('\n');
const OWN_TERMS: Record<string, string> = {
  _valid_from: iri('mw:validFrom'),
  _valid_to: iri('mw:validTo'),
  _at: iri('mw:at'),
  version: iri('mw:versionOf'),
  subject: iri('mw:happenedTo'),
};

const resource = (id: Sql): Sql => sql`(${literal(`<${DATA}`)} || ${id} || '>')`;
const term = (full: string): Sql => literal(`<${full}>`);
const SUBJECT = sql`_subject`;

const triple = (predicate: string, object: Sql, subject = SUBJECT): Sql =>
  sql`(${subject} || ${literal(` <${predicate}> `)} || ${object} || ' .')`;

function triplesOf(ontology: Ontology, { owner }: Elements, column: GraphColumn, value: Sql): Sql[] {
  const { name, type } = column.property;
  // What else a node has is in its IRI: a generated key, or an event's subject.
  const predicate = owner.properties.includes(column.property)
    ? iriOfOwner(ontology, owner, name)
    : own(OWN_TERMS, name);
  if (!predicate) return [];
  const text = (item: Sql): Sql => triple(predicate, sql`'"' || ${replacedInTurn(item, ESCAPES)} || '"'`);
  const [xsd] = XSD_TYPES[type] ?? [];
  if (xsd)
    return [
      triple(
        predicate,
        sql`'"' || CAST(${writtenValue({ ...column, sql: value })} AS VARCHAR) || ${literal(`"^^<${iri(`xsd:${xsd}`)}>`)}`,
      ),
    ];
  return [
    type === 'list'
      ? sql`nullif(array_to_string(list_transform(${value}, lambda item: ${text(sql`item`)}), ${NEW_LINE}), '')`
      : text(value),
  ];
}

/** `extras` are `x0…` to the `heads`. */
function described(ontology: Ontology, set: Elements, heads: readonly Sql[], extras: readonly Sql[] = []): Sql {
  const values = numbered('v', set.properties.length);
  const lines = [
    ...heads,
    ...set.properties.flatMap((column, index) => triplesOf(ontology, set, column, values[index] as Sql)),
  ];
  const selected = [
    sql`${resource(set.id)} AS ${SUBJECT}`,
    ...aliased(extras, 'x'),
    ...aliased(sqlOf(set.properties), 'v'),
  ];
  return sql`SELECT concat_ws(${NEW_LINE}, ${join(lines)}) FROM (SELECT ${join(selected)} FROM ${set.rows})`;
}

const nodeTriples = (ontology: Ontology, set: Elements): Sql =>
  described(ontology, set, [
    triple(iri('rdf:type'), term(set.role === 'version' ? iri('mw:Version') : iriOfOwner(ontology, set.owner))),
  ]);

/** An edge with properties or times is also an `rdf:Statement`, and in a history it is only that. */
function edgeTriples({ ontology, hasHistory }: PropertyGraph, set: Edges): Sql {
  const predicate = OWN_TERMS[set.role] ?? iriOfOwner(ontology, set.owner);
  const [from, to] = numbered('x', 2) as [Sql, Sql];
  const statement = [
    triple(iri('rdf:type'), term(iri('rdf:Statement'))),
    triple(iri('rdf:subject'), from),
    triple(iri('rdf:predicate'), term(predicate)),
    triple(iri('rdf:object'), to),
  ];
  const isStatement = set.properties.length > 0;
  const heads = [
    ...(isStatement && hasHistory ? [] : [triple(predicate, to, from)]),
    ...(isStatement ? statement : []),
  ];
  return described(ontology, set, heads, [resource(set.from), resource(set.to)]);
}

export const writeNTriples = (session: Session, graph: PropertyGraph, path: string): Promise<void> =>
  writeLines(session, path, [
    ...graph.nodes.map((set) => nodeTriples(graph.ontology, set)),
    ...graph.edges.map((set) => edgeTriples(graph, set)),
  ]);
