import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkOntology } from '~/engine/model/check-ontology';
import { clashesWith, mergeOntology } from '~/engine/model/merge-ontology';
import { readTurtle } from '~/engine/turtle/read-turtle';
import { writeTurtle } from '~/engine/turtle/write-turtle';
import { PEOPLE } from '../../support/documents';

test('any ontology comes back from its Turtle as it was', async () => {
  const name = fc.oneof(
    fc.string({ unit: 'grapheme', minLength: 1 }),
    fc.constantFrom('a.b', 'a', 'b', '"""', '> .', '\\'),
  );
  await fc.assert(
    fc.property(fc.uniqueArray(name, { minLength: 7, maxLength: 7 }), ([a, b, link, event, id, other, value]) => {
      const choice = { name: other, type: 'enum', required: true, values: [value, id], synonyms: { [value]: [a] } };
      const ontology = {
        entities: [
          { name: a, description: b, key: [other, id], properties: [{ name: id, type: 'number' }, choice] },
          {
            name: b,
            properties: [
              { name: id, type: 'list' },
              { name: a, type: 'datetime' },
            ],
          },
        ],
        relationships: [
          { name: link, from: a, to: b, cardinality: 'many', key: [id], properties: [{ name: id, type: 'date' }] },
        ],
        events: [{ name: event, subject: a, kind: 'conception', properties: [{ name: id, type: 'boolean' }] }],
      };
      expect(readTurtle(writeTurtle(ontology))).toEqual({ ontology, notes: [] });
    }),
  );
  expect(readTurtle(writeTurtle(PEOPLE)).ontology).toEqual(PEOPLE);
});

const LIBRARY = `@prefix : <http://example.org/library#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
  @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
  @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
  :Work a owl:Class ; owl:hasKey (:code) ; rdfs:subClassOf :Book ; rdfs:comment "Ein Werk"@de, "A work"@en .
  :Book a owl:Class ; rdfs:subClassOf :Work, [ a owl:Restriction ] .
  :Person a rdfs:Class .
  :Binding a owl:Class ; owl:oneOf (:Hard :Soft) .
  :code a owl:DatatypeProperty ; rdfs:domain :Work .
  :born a rdf:Property ; rdfs:domain :Person ; rdfs:range xsd:date .
  :binding a owl:ObjectProperty ; rdfs:domain :Book ; rdfs:range :Binding .
  :owner a owl:ObjectProperty, owl:FunctionalProperty ; rdfs:domain [ owl:unionOf (:Work :Book) ] ; rdfs:range :Person .
  :note a owl:DatatypeProperty .`;

test('another tool’s OWL gives a valid ontology, and says what it could not keep', () => {
  const { ontology, notes } = readTurtle(LIBRARY);
  expect(checkOntology(ontology)).toEqual([]);
  expect(ontology).toMatchObject({
    entities: [
      { name: 'Work', description: 'A work' },
      { name: 'Book', key: ['code'], properties: [{ name: 'code' }, { name: 'binding', values: ['Hard', 'Soft'] }] },
      { name: 'Person', properties: [{ name: 'born', type: 'date' }] },
    ],
    relationships: [
      { name: 'owner', from: 'Work', cardinality: 'one' },
      { name: 'owner_Book_Person', from: 'Book' },
    ],
  });
  expect(notes[0]).toContain('“note”');
});

test('a restricted type is read, and an outside range and a clash are named', () => {
  const { ontology, notes } =
    readTurtle(`${LIBRARY} :pay a owl:DatatypeProperty ; rdfs:domain :Person ; rdfs:range [ owl:onDatatype xsd:integer ] .
    :job a owl:ObjectProperty ; rdfs:domain :Person ; rdfs:range <http://example.org/other#Job> .
    :name a owl:DatatypeProperty ; rdfs:domain :Person ; rdfs:range xsd:int .
    :IN a owl:ObjectProperty ; rdfs:domain :Book ; rdfs:range :Person .`);
  expect(notes).toContainEqual(expect.stringMatching(/^Read as text.*“job”.$/));
  expect(clashesWith(PEOPLE, ontology)).toEqual(['Person', 'Person.name', 'IN']);
});

test('an import adds, and changes nothing that is there', () => {
  const { entities } = mergeOntology(PEOPLE, readTurtle(LIBRARY.replace('xsd:date', 'xsd:int')).ontology);
  expect(entities).toMatchObject([PEOPLE.entities[0], PEOPLE.entities[1], { name: 'Work' }, { name: 'Book' }]);
});

test.each([
  ['<?xml version="1.0"?><rdf:RDF/>', 'It is XML'],
  [':a :b', 'line 1'],
  ['', 'declares no class'],
])('%s is refused', (turtle, cause) => expect(() => readTurtle(turtle)).toThrow(cause));

test('an entity, a relationship and an event may share a name', () => {
  const award = (property) => ({ name: 'Award', properties: [{ name: property, type: 'text' }] });
  const ontology = {
    entities: [award('code')],
    relationships: [{ ...award('share'), from: 'Award', to: 'Award', cardinality: 'many' }],
    events: [{ ...award('amount'), subject: 'Award' }],
  };
  expect(readTurtle(writeTurtle(ontology)).ontology).toEqual(ontology);
});
