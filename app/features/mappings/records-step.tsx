import { Group, MultiSelect, NativeSelect, Paper, Stack } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import { problemWith } from '~/engine/formula/check';
import { formulaScopeOf } from '~/engine/model/check-formulas';
import { distinct } from '~/engine/model/collections';
import { namesOf } from '~/engine/model/ontology';
import { FormulaField } from '../formulas/formula-field';
import { PreviewPanel } from '../preview/preview-panel';
import type { StepProps } from './step';
import { SlotFormula, type ValueSlot } from './value-input';

const MELT_MODES = [
  { value: '', label: 'Do not melt' },
  { value: 'include', label: 'Melt these columns' },
  { value: 'exclude', label: 'Melt all columns but these' },
];

/** Which records the rows become: melted first, then filtered. */
export function RecordsStep(step: StepProps): ReactElement {
  const { draft, mapping, rules, edit } = step;
  const { melt, filter } = mapping;
  const [isEditing, setEditing] = useState(false);
  const slot: ValueSlot = {
    name: 'the filter',
    path: 'filter',
    type: 'filter',
    value: { formula: filter },
    editFor: (value) => ({ op: 'set', filter: value?.formula ?? null }),
  };
  return (
    <Stack gap="sm">
      <Paper p="md">
        <Stack gap="sm">
          <Group align="flex-end" gap="xs" wrap="nowrap">
            <NativeSelect
              label="Melting"
              description="One record for each melted column"
              w={250}
              data={MELT_MODES}
              value={melt?.mode ?? ''}
              onChange={({ target }) =>
                edit({
                  op: 'set',
                  melt: target.value
                    ? { mode: target.value as 'include' | 'exclude', columns: melt?.columns ?? [] }
                    : null,
                })
              }
            />
            {melt && (
              <MultiSelect
                label={melt.mode === 'include' ? 'Melted columns' : 'Columns that stay'}
                description="In a formula, meltColumns() is the header and column(meltColumns()) the cell."
                flex={1}
                searchable
                limit={100}
                comboboxProps={{ keepMounted: false }}
                data={distinct(namesOf(mapping.columns))}
                value={melt.columns}
                onChange={(columns) => edit({ op: 'set', melt: { ...melt, columns } })}
              />
            )}
          </Group>
          <FormulaField
            name="Filter"
            label="Filter"
            description="Only the records for which this formula is true are loaded."
            placeholder="Keep every record"
            formula={filter}
            error={filter && problemWith(filter, formulaScopeOf(mapping, rules.context.lookups), 'filter')?.message}
            onOpen={() => setEditing(true)}
            onClear={() => edit(slot.editFor(null))}
          />
        </Stack>
      </Paper>
      {mapping.columns.length > 0 && <PreviewPanel draft={draft} />}
      {isEditing && <SlotFormula step={step} slot={slot} onClose={() => setEditing(false)} />}
    </Stack>
  );
}
