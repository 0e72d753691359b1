import { Select, type SelectProps, Text } from '@mantine/core';
import type { ReactElement } from 'react';
import type { Column } from '~/engine/model/mapping';
import { findColumn } from '~/engine/model/names';

export const samplesOf = (column: Column | undefined): string => column?.samples?.join(' · ') ?? '';

interface ColumnSelectProps
  extends Pick<SelectProps, 'label' | 'description' | 'aria-label' | 'placeholder' | 'error'> {
  columns: readonly Column[];
  value: string | undefined;
  onChange(column: string | null): void;
}

/** Chooses a column, with each one's samples under its name. */
export function ColumnSelect({ columns, value, ...props }: ColumnSelectProps): ReactElement {
  return (
    <Select
      placeholder="Not mapped"
      searchable
      clearable
      limit={100}
      nothingFoundMessage="No such column"
      clearButtonProps={{ 'aria-label': 'Clear' }}
      comboboxProps={{ keepMounted: false, width: 320, position: 'bottom-start' }}
      data={[...new Set(columns.map(({ name }) => name))]}
      value={value === undefined ? null : (findColumn(columns, value)?.name ?? null)}
      renderOption={({ option }) => (
        <div style={{ minWidth: 0 }}>
          <Text truncate>{option.value}</Text>
          <Text truncate size="xs" c="dimmed">
            {samplesOf(findColumn(columns, option.value))}
          </Text>
        </div>
      )}
      {...props}
    />
  );
}
