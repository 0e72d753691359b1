// Formulas, filters and melts.
import { z } from 'zod';
import { FUNCTIONS, type FunctionName, signatureOf } from '../../engine/formula/functions';
import { callsOf } from '../../engine/formula/parse';
import { referencesIn, renameReferences } from '../../engine/formula/references';
import { applyEdits } from '../../engine/model/apply-edits';
import { mappedValues } from '../../engine/model/mapped-values';
import { type Mapping, meltSchema } from '../../engine/model/mapping';
import { findColumn, normaliseName } from '../../engine/model/names';
import { Refusal } from '../../engine/model/refusal';
import { capitalised, quoted } from '../../engine/model/wording';
import type { MappingChange } from '../cards/card';
import { mappingCard } from '../cards/mapping-card';
import type { Turn } from '../turn';
import { bullets, inWords } from '../wording';
import { defineTool, mappingName } from './define';
import { feedProperty } from './feed-property';
import { columnOrHeader } from './resolve';

const LANGUAGE =
  'column("Name") is text; numberColumn, dateColumn and booleanColumn read types. Also + - * /, == != < >, and, or, not, a orElse b, if (test) a else b, concat(…), lookup("Map", key, "property").';

/** Adds the columns that only the file has so far. Gives each one's name in the mapping. */
async function withColumns(
  turn: Turn,
  change: MappingChange,
  spoken: readonly string[],
): Promise<{ mapping: Mapping; names: Map<string, string> }> {
  let { mapping } = change;
  const names = new Map<string, string>();
  for (const words of spoken) {
    const { column, isNew } = await columnOrHeader(turn, { ...change, mapping }, words);
    if (isNew) mapping = applyEdits(mapping, [{ op: 'add_column', column }]);
    names.set(words, column.name);
  }
  return { mapping, names };
}

async function withFormula(
  turn: Turn,
  change: MappingChange,
  written: string,
): Promise<{ mapping: Mapping; formula: string }> {
  const { mapping, names } = await withColumns(turn, change, referencesIn(written, 'column'));
  return {
    mapping,
    formula: renameReferences(written, 'column', (name) =>
      findColumn(mapping.columns, name) ? name : (names.get(name) ?? name),
    ),
  };
}

export const writeFormula = defineTool({
  description: `Propose a formula for a property. ${LANGUAGE} explain_formula lists the other functions.`,
  input: z.object({ target: z.string().describe('As Entity.property'), formula: z.string(), mapping: mappingName }),
  needs: ['sources', 'write'],
  proposes: true,
  async run(input, turn) {
    const change = await turn.change(input.mapping);
    const { mapping, formula } = await withFormula(turn, change, input.formula);
    return feedProperty(turn, { ...change, mapping }, input.target, { formula });
  },
});

export const shapeRecords = defineTool({
  description:
    'Propose a filter, which keeps the records for which a formula is true, or melting: one record for each melted column, read as meltColumns() and column(meltColumns()).',
  input: z.object({
    filter: z.string().optional().describe('A formula. Records must pass the present filter too.'),
    melt: meltSchema.optional().describe('exclude melts all but these'),
    clear: z.enum(['filter', 'melt']).optional(),
    mapping: mappingName,
  }),
  needs: ['sources', 'write'],
  proposes: true,
  async run({ filter, melt, clear, mapping: name }, turn) {
    const change = await turn.change(name);
    let mapping = applyEdits(change.mapping, clear ? [{ op: 'set', [clear]: null }] : []);
    const notes: string[] = [];
    if (melt) {
      const found = await withColumns(turn, { ...change, mapping }, melt.columns);
      mapping = applyEdits(found.mapping, [{ op: 'set', melt: { ...melt, columns: [...found.names.values()] } }]);
      notes.push('In a formula, meltColumns() is the melted column’s header and column(meltColumns()) its cell.');
    }
    if (filter) {
      const found = await withFormula(turn, { ...change, mapping }, filter);
      // On lines of their own, since either may end in a comment.
      const both =
        mapping.filter && mapping.filter !== found.formula
          ? `(${mapping.filter}\n) and (${found.formula}\n)`
          : found.formula;
      mapping = applyEdits(found.mapping, [
        { op: 'set', filter: both.includes('//') ? both : both.replaceAll('\n)', ')') },
      ]);
    }
    const title = `${melt || clear === 'melt' ? 'Melt' : 'Filter'} ${quoted(mapping.name)}`;
    return {
      summary: 'Here is that change.',
      cards: [await mappingCard(turn.view, title, { ...change, mapping }, notes)],
    };
  },
});

const describeFunction = (name: FunctionName): string =>
  `${signatureOf(name)}: ${FUNCTIONS[name].meaning} ${FUNCTIONS[name].example.join(' gives ')}`;

export const explainFormulas = defineTool({
  description: 'Explain in words a mapping’s formulas and filter, or what a function does. "functions" lists them all.',
  input: z.object({
    subject: z.string().optional().describe('A property, a function, "filter" or a formula'),
    mapping: mappingName,
  }),
  needs: ['sources', 'read'],
  proposes: false,
  async run({ subject = '', mapping: name }, turn) {
    const functions = Object.keys(FUNCTIONS) as FunctionName[];
    if (subject === 'functions') return { summary: `${LANGUAGE}\n\n${functions.map(signatureOf).join('; ')}.` };
    if (callsOf(subject).length) return { summary: `It gives ${inWords(subject)}.` };
    const known = functions.find((one) => one.toLowerCase() === subject.replace(/\(\)$/, '').toLowerCase());
    const { mapping } = known && !turn.view.state.draft ? { mapping: undefined } : await turn.draft(name);
    const lines = (mapping ? mappedValues(mapping) : [])
      .filter(({ value, target }) => value.formula && normaliseName(target).endsWith(normaliseName(subject)))
      .map(({ value: { formula = '' }, target, path }) =>
        path === 'filter'
          ? `A record is kept only if ${inWords(formula)}.`
          : `${capitalised(target)} is ${inWords(formula)}.`,
      );
    if (lines.length) return { summary: bullets(lines) };
    if (known) return { summary: describeFunction(known) };
    throw new Refusal(subject ? `The mapping has no formula for ${quoted(subject)}.` : 'The mapping has no formulas.');
  },
});
