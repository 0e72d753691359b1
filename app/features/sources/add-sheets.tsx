import { Autocomplete, Button, Checkbox, Group, Modal, Paper, Stack, Text } from '@mantine/core';
import { type ReactElement, useEffect, useState } from 'react';
import { notify, send, useCommand, useWork } from '~/app/ui/commands';
import { Problem } from '~/app/ui/messages';
import { LIMITS } from '~/engine/model/limits';
import type { PreparerChoice } from '~/engine/model/preparer';
import { proposedTimeInName } from '~/engine/model/source';
import { counted } from '~/engine/model/wording';
import type { UploadSummary } from '~/services/sources/browse-sources';
import { choiceAmong, PreparerSelects } from '../records/preparer-selects';
import { DateInput, ReplaceOrAdd, type SameDateChoice } from './upload-questions';
import { UploadRow } from './upload-row';

/** What one sheet would add. It has no `id` while it is being read. */
interface SheetPlan extends PreparerChoice {
  id?: string;
  source: string;
  present: { name: string; snapshotTime: string }[];
}

interface SheetProps {
  workbook: UploadSummary;
  sheet: string;
  sourceNames: string[];
  onPlan(plan: SheetPlan): void;
}

function Sheet({ workbook, sheet, sourceNames, onPlan }: SheetProps): ReactElement {
  const first = useCommand('sheetOf', { id: workbook.id, sheet });
  const [edited, setEdited] = useState<{ summary?: UploadSummary; isUnsettled: boolean }>({ isUnsettled: false });
  const [typedName, setTypedName] = useState<string>();
  const [chosen, setChosen] = useState<PreparerChoice>({});
  const summary = edited.summary ?? first.result;
  const source = typedName ?? first.result?.fits[0] ?? sheet;
  const offer = useCommand('preparers', { source: source.trim(), fileIds: summary ? [summary.id] : [] });
  const present = useCommand('includedFiles', { source: source.trim() }).result ?? [];
  const choice = choiceAmong(offer.result, chosen);
  const plan = JSON.stringify({
    id: edited.isUnsettled || offer.isPending ? undefined : summary?.id,
    source,
    present,
    ...choice,
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: the dialog hears of each new plan once
  useEffect(() => onPlan(JSON.parse(plan)), [plan]);
  return (
    <Stack gap="xs" mt="xs">
      <UploadRow
        upload={{ key: 0, name: sheet, percent: 100, summary, problem: first.problem }}
        onRestage={(next) => setEdited((now) => ({ summary: next ?? now.summary, isUnsettled: !next }))}
      >
        <Autocomplete
          aria-label={`Source for ${sheet}`}
          leftSection={
            <Text size="xs" c="dimmed">
              into
            </Text>
          }
          maxLength={LIMITS.nameLength}
          data={sourceNames}
          value={source}
          onChange={setTypedName}
        />
      </UploadRow>
      {summary && offer.result && offer.result.importer.length + offer.result.transformer.length > 0 && (
        <PreparerSelects offer={offer.result} value={choice} onChange={setChosen} />
      )}
    </Stack>
  );
}

const USUAL_SHEETS = 6;

interface AddSheetsProps {
  workbook: UploadSummary;
  sourceNames: string[];
  onClose(): void;
}

/** One workbook, with a source for each of the chosen sheets. All are added, or none. */
export function AddSheets({ workbook, sourceNames, onClose }: AddSheetsProps): ReactElement {
  const work = useWork({ inline: true });
  const sheets = workbook.layout.sheets ?? [];
  const [chosen, setChosen] = useState(sheets.length <= USUAL_SHEETS ? sheets : sheets.slice(0, 1));
  const [plans, setPlans] = useState(new Map<string, SheetPlan>());
  const [time, setTime] = useState(proposedTimeInName(workbook.name) ?? '');
  const [onSameDate, setOnSameDate] = useState<SameDateChoice>();
  const [validates, setValidates] = useState(false);
  const ready = chosen.flatMap((sheet) => plans.get(sheet) ?? []).filter(({ id, source }) => id && source.trim());
  const present = ready.flatMap((plan) => plan.present).filter(({ snapshotTime }) => snapshotTime === time);
  const add = (): unknown =>
    work.run(async () => {
      const snapshotTime = time || new Date().toISOString().replace(/\.\d+/, '');
      await send('addToSources', {
        imports: ready.map(({ id = '', present: _, ...plan }) => ({
          ...plan,
          files: [{ id, snapshotTime }],
          validates,
          onSameDate: present.length ? onSameDate : undefined,
        })),
      });
      notify(`Added ${counted(ready.length, 'sheet')}.`);
      onClose();
    });
  return (
    <Modal opened title={`The sheets of ${workbook.name}`} size="xl" onClose={onClose} closeOnClickOutside={false}>
      <Stack gap="sm">
        {sheets.map((sheet) => (
          <Paper key={sheet} p="sm" component="section" aria-label={`Sheet ${sheet}`} bg="var(--panel)">
            <Checkbox
              label={sheet}
              checked={chosen.includes(sheet)}
              onChange={({ target }) =>
                setChosen(sheets.filter((one) => (one === sheet ? target.checked : chosen.includes(one))))
              }
            />
            {chosen.includes(sheet) && (
              <Sheet
                workbook={workbook}
                sheet={sheet}
                sourceNames={sourceNames}
                onPlan={(plan) => setPlans((now) => new Map(now).set(sheet, plan))}
              />
            )}
          </Paper>
        ))}
        <DateInput label="Date of the contents; with none, now" time={time} onChange={setTime} />
        <Checkbox
          label="Validate after import"
          checked={validates}
          onChange={({ target }) => setValidates(target.checked)}
        />
        <ReplaceOrAdd present={present} value={onSameDate} onChange={setOnSameDate} />
        <Problem message={work.problem?.message} />
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={onClose}>
            Cancel
          </Button>
          <Button
            disabled={ready.length === 0 || ready.length < chosen.length || (present.length > 0 && !onSameDate)}
            loading={work.isPending}
            onClick={add}
          >
            Add {counted(chosen.length, 'sheet')}
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
