import { Group, NativeSelect, TextInput } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import { send, useCommand, useWork } from '~/app/ui/commands';
import { Confirm } from '~/app/ui/confirm';
import { distinct } from '~/engine/model/collections';
import { cronOf, type Rhythm, rhythmOf, type ScheduleSettings, WEEKDAYS } from '~/engine/model/schedule';

const REPEATS = [
  { value: 'hour', label: 'Every hour' },
  { value: 'day', label: 'Every day' },
  { value: 'week', label: 'Every week' },
  { value: 'month', label: 'Every month' },
  { value: 'cron', label: 'By a cron expression' },
];

/** The days that every month has. */
const DATES = Array.from({ length: 28 }, (_, index) => `${index + 1}`);

export function ScheduleDialog({
  schedule,
  onClose,
}: {
  schedule: ScheduleSettings & { id?: string };
  onClose(): void;
}): ReactElement {
  const [settings, setSettings] = useState(schedule);
  const [rhythm, setRhythm] = useState(rhythmOf(schedule.cron));
  const work = useWork({ inline: true });
  const categories = distinct([
    ...(useCommand('categories', {}).result ?? []),
    ...(schedule.category ? [schedule.category] : []),
  ]);
  const cron = rhythm ? cronOf(rhythm) : settings.cron;
  const repeat = (every: string): void => {
    setSettings({ ...settings, cron });
    setRhythm(
      every === 'cron' ? undefined : { time: rhythm?.time ?? '02:00', day: 1, every: every as Rhythm['every'] },
    );
  };
  const save = (): unknown => work.run(() => send('saveSchedule', { ...settings, cron }).then(onClose));
  return (
    <Confirm
      title={schedule.id ? 'Change the schedule' : 'New schedule'}
      action="Save schedule"
      work={work}
      onConfirm={save}
      onCancel={onClose}
    >
      <NativeSelect
        label="Loads"
        data={[{ value: '', label: 'All categories' }, ...categories]}
        value={settings.category ?? ''}
        onChange={({ target }) => setSettings({ ...settings, category: target.value || null })}
      />
      <Group grow>
        <NativeSelect
          label="Repeats"
          data={REPEATS}
          value={rhythm?.every ?? 'cron'}
          onChange={({ target }) => repeat(target.value)}
        />
        {rhythm && ['week', 'month'].includes(rhythm.every) && (
          <NativeSelect
            label="On"
            data={
              rhythm.every === 'week'
                ? WEEKDAYS.map((label, day) => ({ label, value: `${day}` }))
                : distinct([...DATES, `${rhythm.day}`])
            }
            value={rhythm.day}
            onChange={({ target }) => setRhythm({ ...rhythm, day: Number(target.value) })}
          />
        )}
      </Group>
      <Group grow>
        {rhythm ? (
          <TextInput
            type="time"
            label={rhythm.every === 'hour' ? 'At the minute of' : 'At'}
            value={rhythm.time}
            onChange={({ target }) => setRhythm({ ...rhythm, time: target.value || rhythm.time })}
          />
        ) : (
          <TextInput
            label="Cron expression"
            placeholder="0 2 * * 1-5"
            value={cron}
            onChange={({ target }) => setSettings({ ...settings, cron: target.value })}
          />
        )}
        <TextInput
          label="Time zone"
          value={settings.timeZone}
          onChange={({ target }) => setSettings({ ...settings, timeZone: target.value.trim() })}
        />
      </Group>
    </Confirm>
  );
}
