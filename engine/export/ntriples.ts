// RDF in the terms of the ontology's Turtle export.
import { own } from '../model/collections';
import type { Ontology } from '../model/ontology';
import type { Session } from '../run/session';
import { type GraphColumn, sqlOf } from '../sql/graph-tables';
import { aliased, join, literal, numbered, type Sql, sql } from '../sql/sql';
import { escaped, QUOTE_ESCAPES, writtenValue } from '../sql/write-value';
import { iri, iriOfOwner, XSD_TYPES } from '../turtle/terms';
import { enclosed, writeLines } from './files';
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

const resource = (id: Sql): Sql => sql`concat(${literal(`<${DATA}`)}, ${id}, '>')`;
const term = (full: string): Sql => literal(`<${full}>`);
const SUBJECT = sql`_subject`;
/** A line end and the subject. */
const NEXT_LINE = sql`_next_line`;

/** The pieces of a line. */
const triple = (predicate: string, object: Sql, subject = SUBJECT): Sql =>
  join([subject, literal(` <${predicate}> `), object, sql`' .'`]);

/** The pieces of no, one or more lines, each after a line end. */
function triplesOf(ontology: Ontology, { owner }: Elements, column: GraphColumn, value: Sql): Sql[] {
  const { name, type } = column.property;
  // What else a node has is in its IRI: a generated key, or an event's subject.
  const predicate = owner.properties.includes(column.property)
    ? iriOfOwner(ontology, owner, name)
    : own(OWN_TERMS, name);
  if (!predicate) return [];
  const [xsd] = XSD_TYPES[type] ?? [];
  const line = (item: Sql): Sql[] =>
    enclosed(
      item,
      [NEXT_LINE, literal(` <${predicate}> "`)],
      xsd ? sql`CAST(${writtenValue({ ...column, sql: item })} AS VARCHAR)` : escaped(item, ESCAPES),
      literal(xsd ? `"^^<${iri(`xsd:${xsd}`)}> .` : '" .'),
    );
  return type === 'list'
    ? [sql`array_to_string(list_transform(${value}, lambda item: concat(${join(line(sql`item`))})), '')`]
    : line(value);
}

/** `extras` are `x0…` to the `heads`. */
function described(ontology: Ontology, set: Elements, heads: readonly Sql[], extras: readonly Sql[] = []): Sql {
  const values = numbered('v', set.properties.length);
  const pieces = [
    join(heads, sql`, ${NEW_LINE}, `),
    ...set.properties.flatMap((column, index) => triplesOf(ontology, set, column, values[index] as Sql)),
  ];
  const selected = [
    sql`${resource(set.id)} AS ${SUBJECT}`,
    ...aliased(extras, 'x'),
    ...aliased(sqlOf(set.properties), 'v'),
  ];
  return sql`SELECT concat(${join(pieces)})
    FROM (SELECT *, ${NEW_LINE} || ${SUBJECT} AS ${NEXT_LINE} FROM (SELECT ${join(selected)} FROM ${set.rows}))`;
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
