// An ontology as OWL. What OWL cannot say is in annotations, so that reading it back gives the same ontology.
import { DataFactory, type Quad_Object, type Quad_Subject, Writer } from 'n3';
import { isRelationship, type Ontology, type Owner, type Property } from '../model/ontology';
import { iri, iriOfName, iriOfOwner, PREFIXES, XSD_TYPES } from './terms';

const { literal, namedNode } = DataFactory;

const term = (short: Parameters<typeof iri>[0]): ReturnType<typeof namedNode> => namedNode(iri(short));

export function writeTurtle(ontology: Ontology): string {
  const { entities, relationships, events } = ontology;
  const nameOf = (owner: Owner, property?: string): Quad_Subject & Quad_Object =>
    namedNode(iriOfOwner(ontology, owner, property));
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
    const subject = nameOf(owner);
    const key = owner.key?.map((part) => nameOf(owner, part));
    if (key?.length) say(subject, isRelationship(owner) ? 'mw:key' : 'owl:hasKey', writer.list(key));
    for (const property of owner.properties) {
      const name = nameOf(owner, property.name);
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
    declare(nameOf(entity), 'owl:Class', entity);
    writeProperties(entity);
  }
  for (const relationship of relationships) {
    const subject = nameOf(relationship);
    declare(subject, 'owl:ObjectProperty', relationship);
    if (relationship.cardinality === 'one') say(subject, 'rdf:type', term('owl:FunctionalProperty'));
    say(subject, 'rdfs:domain', namedNode(iriOfName(relationship.from)));
    say(subject, 'rdfs:range', namedNode(iriOfName(relationship.to)));
    writeProperties(relationship);
  }
  for (const event of events) {
    declare(nameOf(event), 'owl:Class', event);
    say(nameOf(event), 'mw:happensTo', namedNode(iriOfName(event.subject)));
    if (event.kind) say(nameOf(event), 'mw:eventKind', literal(event.kind));
    writeProperties(event);
  }
  // Without a stream, the writer calls back at once.
  let turtle = '';
  writer.end((_, text) => {
    turtle = text ?? '';
  });
  return turtle;
}
