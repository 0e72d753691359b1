import { Parser, type Quad, type Term } from 'n3';
import { Refusal } from '../model/refusal';
import { iri } from './terms';

type Short = Parameters<typeof iri>[0];

/** A Turtle document, to look things up in. All comes in the document's order. */
export class Triples {
  readonly subjects: Term[];
  private readonly bySubject: Map<string, Quad[]>;

  constructor(turtle: string) {
    try {
      this.bySubject = Map.groupBy(
        new Parser({ format: 'Turtle', baseIRI: 'urn:base' }).parse(turtle),
        ({ subject }) => subject.id,
      );
    } catch (error) {
      const hint = /^\s*<(?:\?xml|rdf:RDF|Ontology)/.test(turtle)
        ? 'It is XML; save it as Turtle.'
        : (error as Error).message.slice(0, 200);
      throw new Refusal(`This is not valid Turtle. ${hint}`);
    }
    this.subjects = [...this.bySubject.values()].flatMap(([first]) => first?.subject ?? []);
  }

  all(subject: Term, predicate: Short): Term[] {
    const sought = iri(predicate);
    return (this.bySubject.get(subject.id) ?? [])
      .filter((quad) => quad.predicate.value === sought)
      .map(({ object }) => object);
  }

  is(subject: Term, ...types: Short[]): boolean {
    return this.all(subject, 'rdf:type').some(({ value }) => types.map(iri).includes(value));
  }

  /** In English or in no language, if there is such a text. */
  text(subject: Term, predicate: Short): string | undefined {
    const texts = this.all(subject, predicate);
    return (texts.find((text) => 'language' in text && /^(?:en|$)/.test(text.language)) ?? texts[0])?.value;
  }

  list(subject: Term, predicate: Short): Term[] {
    const [items, seen]: [Term[], Set<string>] = [[], new Set()];
    for (let [cell] = this.all(subject, predicate); cell && !seen.has(cell.id); [cell] = this.all(cell, 'rdf:rest')) {
      seen.add(cell.id);
      items.push(...this.all(cell, 'rdf:first'));
    }
    return items;
  }
}
