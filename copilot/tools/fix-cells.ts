import { z } from 'zod';
import { allows, lacksGrant } from '../../engine/model/grants';
import { type MappedValue, mappedValues } from '../../engine/model/mapped-values';
import type { Mapping } from '../../engine/model/mapping';
import { findColumn } from '../../engine/model/names';
import type { Ontology, Property } from '../../engine/model/ontology';
import { applyOntologyEdits, type OntologyEdit } from '../../engine/model/ontology-edit';
import { isRefusal, Refusal } from '../../engine/model/refusal';
import { counted, quoted } from '../../engine/model/wording';
import { type DateOrder, formulaForCells, formulaForOrder } from '../../engine/suggest/fix-cells';
import { valueFinder } from '../../engine/suggest/match/enum-values';
import type { Card, MappingChange } from '../cards/card';
import { mappingCard } from '../cards/mapping-card';
import type { WorkspaceView } from '../view';
import { defineTool, mappingName } from './define';
import { columnOrHeader } from './resolve';

const MOST_COLUMNS = 12;

interface Fix {
  formula?: string;
  synonyms?: OntologyEdit[];
  /** What is left, without quoting a cell. */
  advice?: string;
}

function withFormulaAt(mapping: Mapping, path: string, formula: string): Mapping {
  const edited = structuredClone(mapping);
  mappedValues(edited)
    .find((one) => one.path === path)
    ?.set({ formula });
  return edited;
}

async function unreadable(
  view: WorkspaceView,
  change: MappingChange,
  path: string,
): Promise<{ spellings: string[]; count: number }> {
  const { rows, matching } = await view.preview(change, {
    path,
    columns: [],
    records: 'unreadable',
    isUnique: true,
    readsAll: true,
  });
  return { spellings: rows.flatMap(({ cells }) => cells.at(-1) ?? []), count: matching };
}

async function fixFor(
  view: WorkspaceView,
  change: MappingChange,
  mapped: MappedValue,
  order?: DateOrder,
): Promise<Fix> {
  const {
    path,
    target,
    value: { column = '' },
  } = mapped;
  const property = mapped.property ?? ({ name: target, type: mapped.type } as Property);
  const found = await unreadable(view, change, path).catch((error) =>
    isRefusal(error) && error.question ? error.question : Promise.reject(error),
  );
  if ('setting' in found) {
    const formula =
      order && found.setting === 'dateOrder' ? formulaForOrder(column, property, found.examples, order) : undefined;
    const question =
      found.setting === 'dateOrder'
        ? 'Tell me whether the day or the month comes first, or set that on the source'
        : 'Set the decimal mark on the source';
    return formula ? { formula } : { advice: `The cells of ${quoted(column)} can be read in two ways. ${question}.` };
  }
  const { spellings, count } = found;
  if (count === 0) return {};
  const left = (number: number): string | undefined =>
    number
      ? `I found no safe way to read ${counted(number, 'spelling')} in ${quoted(column)}. The preview of ${target} lists ${number === 1 ? 'it' : 'them'}.`
      : undefined;
  const valueMeantBy = valueFinder(property.values ?? []);
  const synonyms = spellings.flatMap((synonym): OntologyEdit[] => {
    const value = valueMeantBy(synonym);
    return value
      ? [
          {
            op: 'add_synonym',
            owner: target.slice(0, -property.name.length - 1),
            property: property.name,
            value,
            synonym,
          },
        ]
      : [];
  });
  if (synonyms.length) return { synonyms, advice: left(count - synonyms.length) };
  const formula = formulaForCells(column, property, spellings);
  const after = formula
    ? (await unreadable(view, { ...change, mapping: withFormulaAt(change.mapping, path, formula) }, path)).count
    : count;
  return { formula: after < count ? formula : undefined, advice: left(Math.min(after, count)) };
}

/** The columns that the dry run could not read, or all typed ones if it stopped at a question. */
async function suspectsIn(view: WorkspaceView, change: MappingChange, ontology: Ontology): Promise<MappedValue[]> {
  const typed = mappedValues(change.mapping, ontology).filter(
    ({ value, type }) => value.column !== undefined && type && !['text', 'list'].includes(type),
  );
  const evidence = await view
    .dryRun(change, ontology)
    .catch((error) => (isRefusal(error) ? undefined : Promise.reject(error)));
  if (!evidence || evidence.rows < evidence.totalRows) return typed;
  const { columns } = change.mapping;
  const bad = evidence.problems
    .filter(({ code }) => code === 'bad_value')
    .map(({ column }) => findColumn(columns, column ?? ''));
  return typed.filter(({ value }) => bad.includes(findColumn(columns, value.column ?? '')));
}

export const fixCells = defineTool({
  description:
    'Propose fixes for cells that could not be read: enum synonyms, a date order or a formula. It looks at the cells itself.',
  input: z.object({
    column: z.string().optional(),
    dateOrder: z.enum(['dmy', 'mdy']).optional().describe('Only if the person says which'),
    mapping: mappingName,
  }),
  needs: ['sources', 'write'],
  proposes: true,
  async run(input, turn) {
    const { view } = turn;
    if (!allows(view.grants, 'data', 'read')) throw new Refusal(lacksGrant('data', 'read'));
    const change = await turn.change(input.mapping);
    const only = input.column && (await columnOrHeader(turn, change, input.column)).column;
    const suspects = (await suspectsIn(view, change, view.ontology)).filter(
      ({ value }) => !only || findColumn(change.mapping.columns, value.column ?? '') === only,
    );
    let { mapping } = change;
    const fixes: Fix[] = [];
    for (const mapped of suspects.slice(0, MOST_COLUMNS)) {
      const fix = await fixFor(view, change, mapped, input.dateOrder);
      if (fix.formula) mapping = withFormulaAt(mapping, mapped.path, fix.formula);
      fixes.push(fix);
    }
    const synonyms = fixes.flatMap((fix) => fix.synonyms ?? []);
    const cards: Card[] = [];
    if (mapping !== change.mapping)
      cards.push(await mappingCard(view, `Read more cells of ${quoted(mapping.name)}`, { ...change, mapping }));
    if (synonyms.length)
      cards.push(await turn.ontologyCard('Add synonyms', applyOntologyEdits(turn.ontology, synonyms)));
    const sentences = [
      ...(cards.length ? [cards.length > 1 ? 'Here are two fixes. Save the mapping first.' : 'Here is a fix.'] : []),
      ...fixes.flatMap(({ advice }) => advice ?? []),
      ...(suspects.length > MOST_COLUMNS
        ? [`I looked at the first ${MOST_COLUMNS} columns. Name another and I will look at that.`]
        : []),
    ];
    return {
      summary: sentences.join('\n\n') || 'Every cell that a property takes from the newest file can be read.',
      cards: cards.map((card) => ({ ...card, quotesCells: true })),
    };
  },
});
