// Reads OWL or RDFS. A graph here has no subclasses, so each class gets its superclasses' properties and key.
import type { Term } from 'n3';
import { distinct } from '../model/collections';
import { parseDocument, refuseIssues } from '../model/document';
import { distinctNames, freeName } from '../model/names';
import { type Ontology, ontologySchema, PROPERTY_TYPES, type Property } from '../model/ontology';
import { Refusal } from '../model/refusal';
import { counted, listed, quoted } from '../model/wording';
import { PREFIXES, XSD_TYPES } from './terms';
import { Triples } from './triples';

export interface ReadOntology {
  ontology: Ontology;
  /** What was left out or read in a simpler way. */
  notes: string[];
}

const MOST_ELEMENTS = 2_000;

function parsedOr(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

class Reader {
  readonly notes: string[] = [];
  private readonly classes: Map<string, Term>;
  private readonly names: Map<string, string>;
  private readonly links: Term[];
  private readonly attributes: Map<string, { term: Term }[]>;

  constructor(private readonly triples: Triples) {
    const named = triples.subjects.filter(({ termType }) => termType === 'NamedNode');
    // A class that lists its members is an enum.
    const classes = named.filter(
      (one) => triples.is(one, 'owl:Class', 'rdfs:Class') && !triples.all(one, 'owl:oneOf').length,
    );
    const properties = named.filter((one) =>
      triples.is(one, 'owl:DatatypeProperty', 'owl:ObjectProperty', 'rdf:Property', 'owl:FunctionalProperty'),
    );
    if (classes.length === 0) throw new Refusal('It declares no class, as owl:Class or rdfs:Class.');
    if (classes.length > MOST_ELEMENTS)
      throw new Refusal(`It has more than ${counted(MOST_ELEMENTS, 'class', 'classes')}.`, 'too_large');
    this.classes = new Map(classes.map((one) => [one.id, one]));
    this.links = properties.filter(
      (one) => this.classesAt(one, 'rdfs:range').length && this.classesAt(one, 'rdfs:domain').length,
    );
    const kinds = [...Map.groupBy(classes, (one) => triples.all(one, 'mw:happensTo').length > 0).values(), this.links];
    this.names = new Map(
      kinds.flatMap((owners) =>
        distinctNames(owners.map((one) => this.nameOf(one))).map((name, index) => [(owners[index] as Term).id, name]),
      ),
    );
    const holdersOf = (one: Term): Term[] => [
      ...this.classesAt(one, 'rdfs:domain'),
      ...triples.all(one, 'mw:ofRelationship'),
    ];
    const rest = properties.filter(({ id }) => !this.names.has(id));
    this.attributes = Map.groupBy(
      rest.flatMap((term) => holdersOf(term).map(({ id }) => ({ id, term }))),
      ({ id }) => id,
    );
    this.note(
      rest.filter((one) => holdersOf(one).length === 0),
      'Left out for lack of a domain among its classes',
    );
    const isEnum = (one: Term): boolean => this.property(one, '').type === 'enum';
    this.note(
      rest.filter((one) => holdersOf(one).length && triples.is(one, 'owl:ObjectProperty') && !isEnum(one)),
      'Read as text, since they lead to no class in this file',
    );
    this.note(
      classes.filter((one) => this.lineOf(one).length > 1),
      'These got their superclasses’ properties, but not their relationships',
    );
  }

  read(): unknown {
    const { triples } = this;
    const classes = [...this.classes.values()];
    const subjectOf = (one: Term): string | undefined => this.names.get(triples.all(one, 'mw:happensTo')[0]?.id ?? '');
    const taken = new Set(this.names.values());
    return {
      entities: classes.filter((one) => !subjectOf(one)).map((one) => this.owner(one, 'owl:hasKey')),
      relationships: this.links.flatMap((one) => {
        const ends = this.classesAt(one, 'rdfs:domain').flatMap((from) =>
          this.classesAt(one, 'rdfs:range').map((to) => [from, to].map(({ id }) => this.names.get(id))),
        );
        if (taken.size + ends.length > MOST_ELEMENTS * 5)
          throw new Refusal('It has too many relationships.', 'too_large');
        const owner = this.owner(one, 'mw:key');
        return ends.map(([from, to], index) => {
          const name = index ? freeName(`${owner.name}_${from}_${to}`, (free) => taken.has(free)) : owner.name;
          taken.add(name);
          return { ...owner, name, from, to, cardinality: triples.is(one, 'owl:FunctionalProperty') ? 'one' : 'many' };
        });
      }),
      events: classes
        .filter(subjectOf)
        .map((one) => ({ ...this.owner(one), subject: subjectOf(one), kind: triples.text(one, 'mw:eventKind') })),
    };
  }

  private note(terms: readonly Term[], what: string): void {
    if (terms.length) this.notes.push(`${what}: ${listed(terms.map((one) => quoted(this.nameOf(one))))}.`);
  }

  /** Our own names are in labels. In other vocabularies a label is prose, and the IRI has the name. */
  private nameOf(term: Term): string {
    const local = term.value.replace(/^.*[#/:](?=.)/s, '');
    const isOpaque = term.value.startsWith(PREFIXES['']) || /\d{4}/.test(local);
    return term.termType === 'Literal' ? term.value : (isOpaque && this.triples.text(term, 'rdfs:label')) || local;
  }

  private classesAt(property: Term, side: 'rdfs:domain' | 'rdfs:range'): Term[] {
    const stated = this.triples.all(property, side).flatMap((one) => [one, ...this.triples.list(one, 'owl:unionOf')]);
    return distinct(stated.flatMap(({ id }) => this.classes.get(id) ?? []));
  }

  /** The class, and then its superclasses. */
  private lineOf(one: Term): Term[] {
    const line = new Set([one]);
    for (const member of line)
      for (const { id } of this.triples.all(member, 'rdfs:subClassOf')) line.add(this.classes.get(id) ?? one);
    return [...line];
  }

  private owner(one: Term, keyedBy?: 'owl:hasKey' | 'mw:key'): { name: string } & Record<string, unknown> {
    const line = this.lineOf(one);
    const terms = distinct(
      line
        .toReversed()
        .flatMap(({ id }) => this.attributes.get(id) ?? [])
        .map(({ term }) => term),
    );
    const names = distinctNames(terms.map((term) => this.nameOf(term)));
    const key = line.map((member) => (keyedBy ? this.triples.list(member, keyedBy) : [])).find(({ length }) => length);
    const parts = key?.map(({ id }) => names[terms.findIndex((term) => term.id === id)]);
    if (parts?.includes(undefined)) this.note([one], 'Its key is left out, since it is not made of plain properties');
    return {
      name: this.names.get(one.id) as string,
      description: this.triples.text(one, 'rdfs:comment'),
      ...(parts?.every(Boolean) && { key: parts }),
      properties: terms.map((term, index) => this.property(term, names[index] as string)),
    };
  }

  private property(term: Term, name: string): Omit<Property, 'synonyms'> & { synonyms: unknown } {
    const { triples } = this;
    const ranges = triples
      .all(term, 'rdfs:range')
      .flatMap((one) => [one, ...triples.all(one, 'owl:equivalentClass')])
      .flatMap((one) => [one, ...triples.all(one, 'owl:onDatatype')]);
    const values = distinct(
      ranges.flatMap((range) => triples.list(range, 'owl:oneOf')).map((value) => this.nameOf(value)),
    );
    const typed = PROPERTY_TYPES.find((type) =>
      ranges.some(({ value }) => XSD_TYPES[type]?.some((xsd) => value === PREFIXES.xsd + xsd)),
    );
    const synonyms = triples.text(term, 'mw:synonyms');
    return {
      name,
      type: values.length ? 'enum' : triples.text(term, 'mw:list') === 'true' ? 'list' : (typed ?? 'text'),
      description: triples.text(term, 'rdfs:comment'),
      required: triples.text(term, 'mw:required') === 'true' || undefined,
      values: values.length ? values : undefined,
      synonyms: synonyms && parsedOr(synonyms),
    };
  }
}

export function readTurtle(turtle: string): ReadOntology {
  const reader = new Reader(new Triples(turtle));
  const { value, issues = [] } = parseDocument(ontologySchema, JSON.parse(JSON.stringify(reader.read())));
  refuseIssues(issues);
  return { ontology: value as Ontology, notes: reader.notes };
}
