// A lesson's own code, for the checks that hold of every program.
import type { CompileRequest } from '../compiler/views/types.ts';
import { editableSource, type Lesson } from './schema.ts';
import { choicesIn, optionsOf } from './step-view.ts';

export function programsIn({ id, steps }: Lesson): [place: string, request: CompileRequest][] {
  return steps.flatMap((step) => {
    const [place, source] = [`${id}/${step.id}`, editableSource(step)];
    if (source === undefined) return [];
    const request = { cpu: optionsOf(step).cpu, vgprBudget: step.view.vgprs, ...choicesIn(step) };
    const texts = Object.entries({ [place]: source, [`${place}, solved`]: step.exercise?.solution });
    return texts.flatMap(([name, text]): [string, CompileRequest][] =>
      text ? [[name, { ...request, source: text }]] : [],
    );
  });
}
