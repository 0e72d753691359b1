import { Button, Menu } from '@mantine/core';
import { IconChevronDown } from '@tabler/icons-react';
import { lazy, type ReactElement, useEffect, useState } from 'react';
import { useNavigate } from 'react-router';
import { notify, send, useWork } from '~/app/ui/commands';
import { OnDemand } from '~/app/ui/on-demand';
import { Page } from '~/app/ui/page';
import type { SavedMapping, SavedRules } from '~/copilot/view';
import { applyEdits } from '~/engine/model/apply-edits';
import { usedColumns } from '~/engine/model/column-uses';
import { diffMappings } from '~/engine/model/diff-mapping';
import type { Draft } from '~/engine/model/draft';
import type { Mapping } from '~/engine/model/mapping';
import { isEnabled } from '~/engine/model/mapping';
import type { Positions } from '~/engine/model/positions';
import type { Leftover } from '~/services/loads/leftovers';
import type { SavedOntology } from '~/services/ontology/read-ontology';
import { useCopilot, useOpenEditor } from '../copilot/context';
import { useStoredPositions } from '../diagram/use-positions';
import { HistoryButton } from '../editing/history';
import { SaveProblem } from '../editing/save-problem';
import { UndoButtons, UnsavedBadge } from '../editing/undo-buttons';
import { UnsavedGuard } from '../editing/unsaved-guard';
import { useEditable } from '../editing/use-editable';
import { useShowsDiagram, ViewSwitch } from '../editing/view-switch';
import { LoadButton } from '../loads/load-button';
import { useSession } from '../shell/session';
import { AutomapDialog } from './automap-dialog';
import { Compatibility } from './compatibility';
import { MappingForm } from './mapping-form';
import { StatusBadge } from './status-badge';
import { type Step, type StepProps, stepsFor, stepThatShows } from './step';
import { TakeOver } from './take-over';

const MappingCanvas = lazy(() => import('./canvas/mapping-canvas'));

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
  positions?: Positions;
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
  positions = {},
}: EditorData): ReactElement {
  const copilot = useCopilot();
  const navigate = useNavigate();
  const canEdit = useSession().can('sources', 'write');
  const work = useWork({ inline: true });
  const latest: Draft = { mapping: opened, saved: saved && { id: saved.id, revision: saved.revision } };
  const editable = useEditable({
    name: `mapping ${saved?.id ?? JSON.stringify([opened.source, opened.nodes[0]?.entity])}`,
    value: latest,
    revision: saved?.revision ?? 0,
    positions,
    saving: work,
  });
  const { value: draft, baseline, isDirty, cardIds } = editable;
  const { mapping } = draft;
  const [chosenStep, setStep] = useState<Step>(
    opened.lookup ? 'Lookup' : opened.graph === false ? 'Vault' : saved && opened.nodes.length ? 'Nodes' : 'Columns',
  );
  const hasCanvas = stepsFor(mapping, ontology).includes('Nodes');
  const showsCanvas = useShowsDiagram();
  useStoredPositions(editable.positions, saved && canEdit ? { mappingId: saved.id } : undefined);
  const canAutomap = canEdit && hasCanvas && ontology.entities.length > 0;
  const [isAutomapping, setAutomapping] = useState(startsWithAutomap);
  const isBehind = saved !== undefined && saved.revision > (draft.saved?.revision ?? 0);
  useOpenEditor({ kind: 'mapping', editable });

  // biome-ignore lint/correctness/useExhaustiveDependencies: the editor turns to a card's work once, when it is applied
  useEffect(() => {
    if (cardIds.length) setStep(stepThatShows(baseline.mapping, mapping));
  }, [cardIds.length]);

  const save = (over = draft.saved, startsAnother = false): unknown =>
    work.run(async () => {
      const {
        id,
        revision,
        status,
        notes,
        mapping: stored,
      } = await send('saveMapping', { ...draft, saved: over, cardIds });
      editable.reset({ mapping: stored, saved: { id, revision } }, revision);
      notify(
        [
          status === 'valid' ? 'The mapping is saved.' : 'The mapping is saved as invalid, so loads refuse it.',
          ...notes,
        ].join(' '),
      );
      copilot.refresh();
      if (saved) return;
      if (Object.keys(editable.positions).length)
        await send('savePositions', { mappingId: id, positions: editable.positions });
      const next = startsAnother ? `/mappings/new?after=${id}` : `/mappings/${id}${showsCanvas ? '?view=canvas' : ''}`;
      navigate(next, { replace: true, state: { isSaved: true } });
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
  return (
    <Page
      title={mapping.name || 'New mapping'}
      isWide={hasCanvas && showsCanvas}
      parent={{ label: 'Mappings', to: '/mappings' }}
      badge={isDirty ? <UnsavedBadge {...editable} /> : saved && <StatusBadge status={saved.status} />}
      actions={
        <>
          {canEdit && <UndoButtons {...editable} />}
          {hasCanvas && <ViewSwitch label="Canvas" />}
          {saved && (
            <HistoryButton
              load={(page) => send('mappingHistory', { id: saved.id, page })}
              restore={canEdit ? restore : undefined}
              hasUnsavedEdits={isDirty}
            />
          )}
          {canAutomap && (
            <Button variant="default" px="xs" onClick={() => setAutomapping(true)}>
              Automap
            </Button>
          )}
          {canEdit && (
            <Button.Group>
              <Button disabled={!isDirty} loading={work.isPending} onClick={() => save()}>
                {saved ? 'Update' : 'Save'}
              </Button>
              {!saved && (
                <Menu position="bottom-end">
                  <Menu.Target>
                    <Button px={6} ms={1} aria-label="More ways to save" disabled={!isDirty || work.isPending}>
                      <IconChevronDown size={14} />
                    </Button>
                  </Menu.Target>
                  <Menu.Dropdown>
                    <Menu.Item onClick={() => save(undefined, true)}>Save and create another</Menu.Item>
                  </Menu.Dropdown>
                </Menu>
              )}
            </Button.Group>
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
                takeTheirs: () => editable.reset(latest, saved.revision),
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
      {hasCanvas && showsCanvas ? (
        <OnDemand height={420}>
          <MappingCanvas step={props} canEdit={canEdit} positions={editable.positions} arrange={editable.arrange} />
        </OnDemand>
      ) : (
        <MappingForm
          props={props}
          columns={{
            isSourceKnown: sourceNames.includes(mapping.source.trim()),
            attachment: connectedSources.includes(mapping.source.trim()) ? undefined : draft.attachment,
            onAutomap:
              canAutomap && !saved && usedColumns(mapping).length === 0 ? () => setAutomapping(true) : undefined,
            onAttach: (attachment) => editable.edit((current) => ({ ...current, attachment })),
          }}
          chosenStep={chosenStep}
          onStep={setStep}
          canEdit={canEdit}
          isBusy={work.isPending}
          isDirty={isDirty}
        />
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
      <UnsavedGuard {...editable} />
    </Page>
  );
}
