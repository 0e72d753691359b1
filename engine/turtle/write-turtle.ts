// An ontology as OWL. What OWL cannot say is in annotations, so that reading it back gives the same ontology.
import { DataFactory, type Quad_Object, type Quad_Subject, Writer } from 'n3';
import { isRelationship, type Ontology, type Owner, type Property } from '../model/ontology';
import { iri, iriOfName, PREFIXES, XSD_TYPES } from './terms';

const { literal, namedNode } = DataFactory;

const term = (short: Parameters<typeof iri>[0]): ReturnType<typeof namedNode> => namedNode(iri(short));

const nameOf = (...names: string[]): ReturnType<typeof namedNode> => namedNode(iriOfName(...names));

export function writeTurtle({ entities, relationships, events }: Ontology): string {
  const writer = new Writer({ prefixes: PREFIXES });
  const say = (
    subject: Quad_Subject,
    predicate: Parameters<typeof iri>[0],
    object: Quad_Object | Quad_Object[],
  ): void => writer.addQuad(subject, term(predicate), object as Quad_Object);
  const declare = (
    subject: Quad_Subject,
    type: Parameters<typeof iri>[0],
    { name, description }: Owner | Property,
  ): void => {
    say(subject, 'rdf:type', term(type));
    say(subject, 'rdfs:label', literal(name));
    if (description) say(subject, 'rdfs:comment', literal(description));
  };
  const rangeOf = ({ type, values = [] }: Property): Quad_Object =>
    type === 'enum'
      ? writer.blank([
          { predicate: term('rdf:type'), object: term('rdfs:Datatype') },
          {
            predicate: term('owl:oneOf'),
            object: writer.list(values.map((value) => literal(value))) as unknown as Quad_Object,
          },
        ])
      : term(`xsd:${XSD_TYPES[type]?.[0] ?? 'string'}`);

  const writeProperties = (owner: Owner): void => {
    const subject = nameOf(owner.name);
    const key = owner.key?.map((part) => nameOf(owner.name, part));
    if (key?.length) say(subject, isRelationship(owner) ? 'mw:key' : 'owl:hasKey', writer.list(key));
    for (const property of owner.properties) {
      const name = nameOf(owner.name, property.name);
      declare(name, 'owl:DatatypeProperty', property);
      if (property.type === 'list') say(name, 'mw:list', literal('true', term('xsd:boolean')));
      else say(name, 'rdf:type', term('owl:FunctionalProperty'));
      say(name, isRelationship(owner) ? 'mw:ofRelationship' : 'rdfs:domain', subject);
      say(name, 'rdfs:range', rangeOf(property));
      if (property.required) say(name, 'mw:required', literal('true', term('xsd:boolean')));
      if (property.synonyms) say(name, 'mw:synonyms', literal(JSON.stringify(property.synonyms)));
    }
  };

  say(namedNode(PREFIXES[''].slice(0, -1)), 'rdf:type', term('owl:Ontology'));
  for (const entity of entities) {
    declare(nameOf(entity.name), 'owl:Class', entity);
    writeProperties(entity);
  }
  for (const relationship of relationships) {
    const subject = nameOf(relationship.name);
    declare(subject, 'owl:ObjectProperty', relationship);
    if (relationship.cardinality === 'one') say(subject, 'rdf:type', term('owl:FunctionalProperty'));
    say(subject, 'rdfs:domain', nameOf(relationship.from));
    say(subject, 'rdfs:range', nameOf(relationship.to));
    writeProperties(relationship);
  }
  for (const event of events) {
    declare(nameOf(event.name), 'owl:Class', event);
    say(nameOf(event.name), 'mw:happensTo', nameOf(event.subject));
    if (event.kind) say(nameOf(event.name), 'mw:eventKind', literal(event.kind));
    writeProperties(event);
  }
  // Without a stream, the writer calls back at once.
  let turtle = '';
  writer.end((_, text) => {
    turtle = text ?? '';
  });
  return turtle;
}
