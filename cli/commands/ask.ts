import { modelFromEnvironment } from '../../copilot/brain';
import type { Card } from '../../copilot/cards/card';
import { converse } from '../../copilot/converse';
import type { Draft } from '../../engine/model/draft';
import { LIMITS } from '../../engine/model/limits';
import { emptyMapping } from '../../engine/model/mapping';
import { named, namesOf } from '../../engine/model/ontology';
import type { Project } from '../../engine/model/project';
import { Refusal } from '../../engine/model/refusal';
import { didYouMean, formatCount, quoted } from '../../engine/model/wording';
import { attachLocalFile, folderView } from '../folder-view';
import { printJson, printLines } from '../print';
import { readProject } from '../project-folder';
import { openScratchEngine } from '../scratch-engine';

function draftIn({ mappings }: Project, name: string | undefined): Draft {
  if (name === undefined) return { mapping: emptyMapping() };
  const mapping = named(mappings, name);
  if (!mapping) throw new Refusal(`The project has no mapping ${quoted(name)}.${didYouMean(name, namesOf(mappings))}`);
  return { mapping, saved: { id: name, revision: 1 } };
}

/** A card without what only the console needs, such as revisions and the state that it was made from. */
function publicCard(card: Card): object {
  const { kind, title, changes, notes } = card;
  const text = { kind, title, changes, notes };
  if (card.kind === 'page-action') return { ...text, action: card.action, mappingName: card.target.name };
  if (card.kind === 'rules') return { ...text, rules: card.rules };
  if (card.kind === 'ontology')
    return { ...text, ontology: card.ontology, next: card.next && { mapping: card.next.mapping } };
  const { mapping, onSave, evidence, skipped, remaining } = card;
  return { ...text, mapping, onSave, evidence, skipped, remaining };
}

export async function ask(
  root: string,
  message: string,
  options: { attach?: string; mapping?: string; json?: boolean },
): Promise<void> {
  if (message.length > LIMITS.messageLength)
    throw new Refusal(`A message has at most ${formatCount(LIMITS.messageLength)} characters.`);
  const engine = await openScratchEngine();
  const project = await readProject(engine, root);
  const attachment = options.attach === undefined ? undefined : await attachLocalFile(engine, options.attach);
  const view = folderView(engine, project, { page: 'editor', draft: draftIn(project, options.mapping) }, attachment);
  const { text, cards, failure, fault } = await converse({
    view,
    model: modelFromEnvironment(process.env),
    history: [{ role: 'user', text: message }],
  });
  if (fault) throw fault;
  if (failure) throw new Refusal(failure);
  if (options.json) return printJson({ reply: text, cards: cards.map(publicCard) });
  printLines([
    text,
    ...cards.flatMap(({ title, changes, notes }) => [
      '',
      title,
      ...changes.map((line) => `  - ${line}`),
      ...notes.map((line) => `  Note: ${line}`),
    ]),
  ]);
}
