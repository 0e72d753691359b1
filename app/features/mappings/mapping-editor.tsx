import { Alert, Badge, Button, Fieldset, Group, Paper, Stack, Tabs } from '@mantine/core';
import { useNavigate } from '@remix-run/react';
import { IconWand } from '@tabler/icons-react';
import { type ReactElement, useEffect, useMemo, useState } from 'react';
import { notify, send, useWork } from '~/app/ui/commands';
import { Sentences } from '~/app/ui/messages';
import { Page } from '~/app/ui/page';
import type { SavedMapping, SavedRules } from '~/copilot/view';
import { applyEdits } from '~/engine/model/apply-edits';
import { checkFit } from '~/engine/model/check-mapping';
import { diffMappings } from '~/engine/model/diff-mapping';
import type { Draft } from '~/engine/model/draft';
import { errorsOf, messagesOf } from '~/engine/model/issue';
import type { Mapping } from '~/engine/model/mapping';
import { isEnabled } from '~/engine/model/mapping';
import type { Leftover } from '~/services/loads/leftovers';
import type { SavedOntology } from '~/services/ontology/read-ontology';
import { useCopilot, useOpenEditor } from '../copilot/context';
import { HistoryButton } from '../editing/history';
import { SaveProblem } from '../editing/save-problem';
import { UnsavedGuard } from '../editing/unsaved-guard';
import { useEditable } from '../editing/use-editable';
import { LoadButton } from '../loads/load-button';
import { useSession } from '../shell/session';
import { AutomapDialog } from './automap-dialog';
import { CheckStep } from './check-step';
import { Columns } from './columns';
import { Compatibility } from './compatibility';
import { ConfigureStep } from './configure-step';
import { MappingDetails } from './details';
import { EventsStep } from './events-step';
import { LookupFields } from './lookup-fields';
import { NodesStep } from './nodes-step';
import { RecordsStep } from './records-step';
import { RelationsStep } from './relations-step';
import { StatusBadge } from './status-badge';
import { type Step, type StepProps, stepsFor, stepThatShows } from './step';
import { TakeOver } from './take-over';

export interface EditorData {
  ontology: SavedOntology;
  rules: SavedRules;
  sourceNames: string[];
  /** Those that are pulled, and take no attachment as a batch. */
  connectedSources: string[];
  /** What the editor starts from. */
  mapping: Mapping;
  saved?: SavedMapping;
  /** Deleted mappings of its source, whose place it could take. */
  leftovers?: Leftover[];
  startsWithAutomap?: boolean;
}

export function MappingEditor({
  ontology: { ontology, revision: ontologyRevision },
  rules,
  sourceNames,
  connectedSources,
  mapping: opened,
  saved,
  leftovers = [],
  startsWithAutomap = false,
}: EditorData): ReactElement {
  const copilot = useCopilot();
  const navigate = useNavigate();
  const canEdit = useSession().can('sources', 'write');
  const work = useWork({ inline: true });
  const latest: Draft = { mapping: opened, saved: saved && { id: saved.id, revision: saved.revision } };
  const editable = useEditable(latest);
  const { value: draft, baseline, isDirty, cardIds } = editable;
  const { mapping } = draft;
  const [chosenStep, setStep] = useState<Step>(opened.lookup ? 'Lookup' : opened.nodes.length ? 'Nodes' : 'Columns');
  const steps = stepsFor(mapping, ontology);
  const canAutomap = canEdit && ontology.entities.length > 0 && steps.includes('Nodes');
  const [isAutomapping, setAutomapping] = useState(startsWithAutomap);
  const step = steps.includes(chosenStep) ? chosenStep : 'Configure';
  const misfits = useMemo(() => messagesOf(errorsOf(checkFit(mapping, ontology))), [mapping, ontology]);
  const isBehind = saved !== undefined && saved.revision > (draft.saved?.revision ?? 0);
  useOpenEditor({ kind: 'mapping', editable });

  const takeLatest = (): void => {
    editable.reset(latest);
    work.clear();
  };
  // biome-ignore lint/correctness/useExhaustiveDependencies: an untouched editor follows what is saved
  useEffect(() => {
    if (!isDirty && isBehind) takeLatest();
  }, [saved?.revision]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: the editor turns to a card's work once, when it is applied
  useEffect(() => {
    if (cardIds.length) setStep(stepThatShows(baseline.mapping, mapping));
  }, [cardIds.length]);

  const save = (over = draft.saved): unknown =>
    work.run(async () => {
      const {
        id,
        revision,
        status,
        notes,
        mapping: stored,
      } = await send('saveMapping', { ...draft, saved: over, cardIds });
      editable.reset({ mapping: stored, saved: { id, revision } });
      notify(
        [
          status === 'valid' ? 'The mapping is saved.' : 'The mapping is saved as invalid, so loads refuse it.',
          ...notes,
        ].join(' '),
      );
      copilot.refresh();
      if (!saved) navigate(`/mappings/${id}`, { replace: true, state: { isSaved: true } });
    });
  const restore = async (revision: number): Promise<void> => {
    const earlier = await send('mappingRevision', { id: saved?.id ?? '', revision });
    editable.edit((current) => ({ ...current, mapping: earlier }));
  };

  const props: StepProps = {
    draft,
    mapping,
    ontology,
    rules,
    sourceNames,
    edit: (...edits) => editable.edit((current) => ({ ...current, mapping: applyEdits(current.mapping, edits) })),
  };
  const counts: Partial<Record<Step, number>> = {
    Columns: mapping.columns.length,
    Records: [mapping.melt, mapping.filter].filter(Boolean).length,
    Nodes: mapping.nodes.length,
    Relations: mapping.relations.length,
    Events: mapping.events.length,
  };
  const next = steps[steps.indexOf(step) + 1];
  return (
    <Page
      title={mapping.name || 'New mapping'}
      parent={{ label: 'Mappings', to: '/mappings' }}
      badge={isDirty ? <Badge color="yellow">Not saved</Badge> : saved && <StatusBadge status={saved.status} />}
      actions={
        <>
          {saved && (
            <HistoryButton
              load={(page) => send('mappingHistory', { id: saved.id, page })}
              restore={canEdit ? restore : undefined}
              hasUnsavedEdits={isDirty}
            />
          )}
          {canAutomap && (
            <Button variant="default" leftSection={<IconWand size={14} />} onClick={() => setAutomapping(true)}>
              Automap
            </Button>
          )}
          {canEdit && (
            <Button disabled={!isDirty} loading={work.isPending} onClick={() => save()}>
              {saved ? 'Update' : 'Save'}
            </Button>
          )}
          {saved && !isDirty && saved.status !== 'invalid' && <LoadButton />}
        </>
      }
    >
      <SaveProblem
        problem={work.problem}
        conflict={
          isBehind
            ? {
                theirChanges: diffMappings(baseline.mapping, opened),
                takeTheirs: takeLatest,
                overwrite: () => save(latest.saved),
              }
            : undefined
        }
      />
      {saved && !isDirty && <Compatibility saved={saved} ontologyRevision={ontologyRevision} />}
      {saved &&
        !isDirty &&
        canEdit &&
        isEnabled(mapping) &&
        leftovers.map((leftover) => <TakeOver key={leftover.id} leftover={leftover} successorId={saved.id} />)}
      <Tabs value={step} onChange={(value) => setStep(value as Step)}>
        <Tabs.List mb="md">
          {steps.map((name, index) => (
            <Tabs.Tab
              key={name}
              value={name}
              px={8}
              rightSection={
                counts[name] ? (
                  <Badge color="gray" size="sm" px={5} ms={-4}>
                    {counts[name]}
                  </Badge>
                ) : undefined
              }
            >
              {index + 1}. {name}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={step}>
          <Fieldset variant="unstyled" miw={0} disabled={work.isPending || (!canEdit && step !== 'Check')}>
            {step === 'Columns' && (
              <Stack>
                <MappingDetails {...props} />
                <Columns
                  {...props}
                  isSourceKnown={sourceNames.includes(mapping.source.trim())}
                  attachment={connectedSources.includes(mapping.source.trim()) ? undefined : draft.attachment}
                  onAutomap={canAutomap && !saved && !mapping.nodes.length ? () => setAutomapping(true) : undefined}
                  onAttach={(attachment) => editable.edit((current) => ({ ...current, attachment }))}
                />
              </Stack>
            )}
            {step === 'Records' && <RecordsStep {...props} />}
            {step === 'Lookup' && (
              <Paper p="md">
                <LookupFields {...props} />
              </Paper>
            )}
            {step === 'Nodes' && <NodesStep {...props} />}
            {step === 'Relations' && <RelationsStep {...props} />}
            {step === 'Events' && <EventsStep {...props} />}
            {step === 'Configure' && <ConfigureStep {...props} />}
            {step === 'Check' && <CheckStep draft={draft} />}
          </Fieldset>
        </Tabs.Panel>
      </Tabs>
      {isDirty && misfits.length > 0 && (
        <Alert color="orange" title="It can be saved like this, but not loaded" p="sm" role="status">
          <Sentences items={misfits} />
        </Alert>
      )}
      {next && (
        <Group justify="flex-end">
          <Button variant="default" onClick={() => setStep(next)}>
            Next: {next}
          </Button>
        </Group>
      )}
      {canAutomap && isAutomapping && (
        <AutomapDialog
          draft={draft}
          ontology={ontology}
          onMapped={(mapped) => {
            editable.edit((current) => ({ ...current, mapping: mapped }));
            setStep('Nodes');
          }}
          onClose={() => setAutomapping(false)}
        />
      )}
      <UnsavedGuard isDirty={isDirty} />
    </Page>
  );
}
