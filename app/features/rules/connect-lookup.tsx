import { Button, Divider, Group, Modal, NativeSelect, Radio, Stack, Stepper, Text, TextInput } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import { notify, send, useWork } from '~/app/ui/commands';
import { Problem } from '~/app/ui/messages';
import type { SavedRules } from '~/copilot/view';
import { applyEdits } from '~/engine/model/apply-edits';
import { checkMapping } from '~/engine/model/check-mapping';
import { ruleProblems, ruleProperties } from '~/engine/model/check-rules';
import type { Draft } from '~/engine/model/draft';
import { errorsOf, messagesOf } from '~/engine/model/issue';
import { LIMITS } from '~/engine/model/limits';
import { lookupShapes } from '~/engine/model/lookups';
import { emptyMapping } from '~/engine/model/mapping';
import { named } from '~/engine/model/ontology';
import { quoted } from '~/engine/model/wording';
import { asLookup, likelyFills, ruleNameFor } from '~/engine/suggest/lookups';
import { LookupFields } from '../mappings/lookup-fields';
import { NewLookup } from './new-lookup';
import { RuleCard } from './rule-card';
import { RuleFields } from './rule-fields';
import { blankRule, lookupOptions, RULE_KINDS } from './rule-kinds';

interface ConnectLookupProps {
  entity: string;
  property: string;
  rules: SavedRules;
  sourceNames: string[];
  onClose(): void;
}

type Kind = 'augment' | 'replace';

export function ConnectLookup({
  entity,
  property,
  rules: saved,
  sourceNames,
  onClose,
}: ConnectLookupProps): ReactElement {
  const work = useWork({ inline: true });
  const [step, setStep] = useState(0);
  const [kind, setKind] = useState<Kind>('augment');
  /** Empty for a new one. */
  const [chosen, setChosen] = useState(saved.context.lookups[0]?.name ?? '');
  const [draft, setDraft] = useState<Draft>({ mapping: asLookup(emptyMapping(), 'static-map') });
  const [rule, setRule] = useState(blankRule(kind, { name: '', entity }));

  const { ontology } = saved.context;
  const { mapping } = draft;
  const fresh = { ...mapping, name: mapping.name.trim(), targetGroup: mapping.targetGroup?.trim() || undefined };
  const lookup = chosen || (fresh.targetGroup ?? fresh.name);
  const context = chosen ? saved.context : { ...saved.context, lookups: lookupShapes([fresh]) };
  const key = named(ontology.entities, entity)?.key ?? [];
  const properties = ruleProperties(entity, context);
  const canReplace = named(properties, property)?.type === 'text' && !key.includes(property);
  const problems = [
    ...(chosen ? [] : messagesOf(errorsOf(checkMapping(fresh, ontology)))),
    ...ruleProblems(rule, context),
  ];

  const draftRule = (): void => {
    if (rule.kind === kind && rule.lookup === lookup) return;
    const shape = named(context.lookups, lookup);
    const blank = blankRule(
      kind,
      { name: ruleNameFor(entity, property, lookup, saved.rules), entity },
      property,
      lookup,
    );
    const open = properties.filter(({ name }) => name !== property && !key.includes(name));
    const firstText = shape?.properties.find(({ type }) => type === 'text')?.name ?? '';
    if (shape)
      setRule(
        blank.kind === 'augment'
          ? { ...blank, set: likelyFills(shape, open, entity) }
          : blank.kind === 'replace'
            ? { ...blank, with: firstText }
            : blank,
      );
  };
  const save = (): unknown =>
    work.run(async () => {
      await send('connectLookup', { rule, lookup: chosen ? undefined : draft });
      notify(`The rule is saved${chosen ? '' : ', with its lookup'}. It applies from the next load.`);
      onClose();
    });
  const isReady =
    step === 0 ? chosen !== '' || (fresh.name !== '' && mapping.columns.length > 0) : problems.length === 0;
  return (
    <Modal
      opened
      title={`Connect ${entity}.${property} to a lookup`}
      size={760}
      onClose={onClose}
      closeOnClickOutside={false}
      closeOnEscape={step === 0}
    >
      <Stepper active={step} size="xs" onStepClick={setStep} allowNextStepsSelect={false}>
        <Stepper.Step label="Lookup">
          <Stack gap="sm">
            <NativeSelect
              label="Lookup"
              data-autofocus
              data={[{ value: '', label: 'A new lookup' }, ...lookupOptions(saved.context.lookups)]}
              value={chosen}
              onChange={({ target }) => setChosen(target.value)}
            />
            {!chosen && <NewLookup draft={draft} sourceNames={sourceNames} onChange={setDraft} />}
            <Radio.Group label="What it does" value={kind} onChange={(next) => setKind(next as Kind)}>
              <Stack gap={6} mt={4}>
                <Radio value="augment" {...RULE_KINDS.augment} />
                <Radio
                  value="replace"
                  {...RULE_KINDS.replace}
                  {...(!canReplace && { disabled: true, description: 'Only for text that is no part of the key.' })}
                />
              </Stack>
            </Radio.Group>
          </Stack>
        </Stepper.Step>
        <Stepper.Step label="Keys and properties">
          <Stack gap="sm">
            {!chosen && (
              <>
                <LookupFields
                  draft={draft}
                  mapping={mapping}
                  ontology={ontology}
                  rules={saved}
                  sourceNames={sourceNames}
                  edit={(...edits) => setDraft({ ...draft, mapping: applyEdits(mapping, edits) })}
                />
                <Divider />
              </>
            )}
            <RuleFields rule={rule} context={context} onChange={setRule} />
            <Text role="status" c="var(--mantine-color-error)">
              {problems[0]}
            </Text>
          </Stack>
        </Stepper.Step>
        <Stepper.Step label="Review">
          <Stack gap="sm">
            <TextInput
              label="Rule name"
              maxLength={LIMITS.nameLength}
              value={rule.name}
              onChange={({ target }) => setRule({ ...rule, name: target.value })}
            />
            <RuleCard rule={rule} position={saved.rules.length + 1} />
            <Text c="dimmed">
              It runs after the other rules, on every {entity} whichever mapping brought it.
              {!chosen && ` The lookup ${quoted(fresh.name)} is saved with it, as a mapping.`}
            </Text>
            <Problem message={work.problem?.message} />
          </Stack>
        </Stepper.Step>
      </Stepper>
      <Group justify="flex-end" gap="xs" mt="md">
        <Button variant="default" onClick={step ? () => setStep(step - 1) : onClose}>
          {step ? 'Back' : 'Cancel'}
        </Button>
        <Button
          disabled={!isReady}
          loading={work.isPending}
          onClick={() => {
            if (step === 0) draftRule();
            if (step < 2) setStep(step + 1);
            else save();
          }}
        >
          {step < 2 ? 'Next' : 'Save rule'}
        </Button>
      </Group>
    </Modal>
  );
}
