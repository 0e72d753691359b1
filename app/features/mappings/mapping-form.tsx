import { Alert, Badge, Button, Fieldset, Group, Paper, Stack, Tabs } from '@mantine/core';
import { type ReactElement, useMemo } from 'react';
import { Sentences } from '~/app/ui/messages';
import { checkFit } from '~/engine/model/check-mapping';
import { errorsOf, messagesOf } from '~/engine/model/issue';
import { CheckStep } from './check-step';
import { Columns, type ColumnsProps } from './columns';
import { ConfigureStep } from './configure-step';
import { MappingDetails } from './details';
import { EventsStep } from './events-step';
import { LookupFields } from './lookup-fields';
import { NodesStep } from './nodes-step';
import { RecordsStep } from './records-step';
import { RelationsStep } from './relations-step';
import { type Step, type StepProps, stepsFor } from './step';
import { VaultStep } from './vault-step';

interface MappingFormProps {
  props: StepProps;
  columns: Omit<ColumnsProps, keyof StepProps>;
  chosenStep: Step;
  onStep(step: Step): void;
  canEdit: boolean;
  isBusy: boolean;
  isDirty: boolean;
}

export function MappingForm({
  props,
  columns,
  chosenStep,
  onStep,
  canEdit,
  isBusy,
  isDirty,
}: MappingFormProps): ReactElement {
  const { draft, mapping, ontology } = props;
  const steps = stepsFor(mapping, ontology);
  const step = steps.includes(chosenStep) ? chosenStep : 'Configure';
  const misfits = useMemo(() => messagesOf(errorsOf(checkFit(mapping, ontology))), [mapping, ontology]);
  const counts: Partial<Record<Step, number>> = {
    Columns: mapping.columns.length,
    Records: [mapping.melt, mapping.filter].filter(Boolean).length,
    Nodes: mapping.nodes.length,
    Relations: mapping.relations.length,
    Events: mapping.events.length,
    Vault: Object.values(mapping.vault ?? {}).flat().length,
  };
  const next = steps[steps.indexOf(step) + 1];
  return (
    <>
      <Tabs value={step} onChange={(value) => onStep(value as Step)}>
        <Tabs.List mb="md">
          {steps.map((name) => (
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
              {name}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={step}>
          <Fieldset variant="unstyled" miw={0} disabled={isBusy || (!canEdit && step !== 'Check')}>
            {step === 'Columns' && (
              <Stack>
                <MappingDetails {...props} />
                <Columns {...props} {...columns} />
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
            {step === 'Vault' && <VaultStep {...props} />}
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
          <Button variant="default" onClick={() => onStep(next)}>
            Next: {next}
          </Button>
        </Group>
      )}
    </>
  );
}
