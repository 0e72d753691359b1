import { Group, Radio, TextInput } from '@mantine/core';
import type { ReactElement } from 'react';
import { formatTime } from '~/app/ui/format';
import { listed } from '~/engine/model/wording';

export type SameDateChoice = 'replace' | 'add';
export type Grouping = 'parts' | 'periods';

export function PartsOrPeriods({
  value,
  onChange,
}: {
  value: Grouping;
  onChange(grouping: Grouping): void;
}): ReactElement {
  return (
    <Radio.Group
      label="How do these files belong together?"
      value={value}
      onChange={(next) => onChange(next as Grouping)}
    >
      <Group grow align="flex-start" mt={6}>
        <Radio value="periods" label="Separate periods" description="Each has its own date, as months do." />
        <Radio value="parts" label="Parts of one batch" description="They share a date, as regions do." />
      </Group>
    </Radio.Group>
  );
}

interface ReplaceOrAddProps {
  /** The source's files of the chosen dates. */
  present: { name: string; snapshotTime: string }[];
  value: SameDateChoice | undefined;
  onChange(choice: SameDateChoice): void;
}

export function ReplaceOrAdd({ present, value, onChange }: ReplaceOrAddProps): ReactElement | null {
  if (present.length === 0) return null;
  const names = listed(
    present.map(({ name, snapshotTime }) => `${name} for ${formatTime(snapshotTime)}`),
    3,
  );
  return (
    <Radio.Group
      label={`The source has ${names} already.`}
      value={value ?? null}
      onChange={(next) => onChange(next as SameDateChoice)}
    >
      <Group grow align="flex-start" mt={6}>
        <Radio value="replace" label="Replace" description="What is there is excluded, and stays stored." />
        <Radio value="add" label="Add" description="Both are read, as parts of one batch." />
      </Group>
    </Radio.Group>
  );
}

export function DateInput({
  time = '',
  onChange,
  ...label
}: {
  time?: string;
  label?: string;
  'aria-label'?: string;
  onChange(time: string): void;
}): ReactElement {
  return (
    <TextInput
      type="date"
      max="9999-12-31"
      value={time.slice(0, 10)}
      onChange={({ target }) => onChange(target.value && `${target.value}T00:00:00.000Z`)}
      {...label}
    />
  );
}
